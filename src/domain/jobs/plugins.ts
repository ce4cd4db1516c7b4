// What a job has to do with CSI: the plugins that it runs, and the volumes that it claims.
import type { Job, Task, TaskGroup, VolumeRequest } from './job.ts'

export interface PluginTask {
  task: Task
  id: string
  type: 'controller' | 'monolith' | 'node'
}

export function pluginTasks({ Tasks }: TaskGroup): PluginTask[] {
  return Tasks.flatMap((task) => {
    const config = task.CSIPluginConfig
    return config ? [{ task, id: config.ID, type: config.Type as PluginTask['type'] }] : []
  })
}

export function pluginIdsOf(job: Job): string[] {
  return job.TaskGroups.flatMap(pluginTasks).map(({ id }) => id)
}

export function csiVolumes({ Volumes }: TaskGroup): VolumeRequest[] {
  return Object.values(Volumes ?? {}).filter(({ Type }) => Type === 'csi')
}
