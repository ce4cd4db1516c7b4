// What it means for a job when another version of it is registered.
import { isDeepStrictEqual } from 'node:util'
import { jobStateFields, type Job, type Task, type TaskGroup } from './job.ts'

/** Whether `after` is a new version. What the cluster sets on a job does not count. */
export function jobChanged(before: Job, after: Job): boolean {
  return !isDeepStrictEqual(specification(before), specification(after))
}

function specification(job: Job): object {
  return Object.fromEntries(Object.entries(job).filter(([field]) => !Object.hasOwn(jobStateFields, field)))
}

export function withCountsOf(previous: Job, job: Job): Job {
  const counts = new Map(previous.TaskGroups.map(({ Name, Count }) => [Name, Count]))
  const TaskGroups = job.TaskGroups.map((group) => ({ ...group, Count: counts.get(group.Name) ?? group.Count }))
  return { ...job, TaskGroups }
}

export function withResourcesOf(previous: Job, job: Job): Job {
  const tasks = new Map(previous.TaskGroups.map(({ Name, Tasks }) => [Name, Tasks]))
  const TaskGroups = job.TaskGroups.map((group) => {
    const resources = new Map(tasks.get(group.Name)?.map(({ Name, Resources }) => [Name, Resources]))
    return {
      ...group,
      Tasks: group.Tasks.map((task) => ({ ...task, Resources: resources.get(task.Name) ?? task.Resources })),
    }
  })
  return { ...job, TaskGroups }
}

/**
 * Whether a group's allocations must be stopped and placed anew. Otherwise they are updated in place,
 * as long as their nodes still suit the job.
 */
export function needsReplacement(before: Job, after: Job, groupName: string): boolean {
  const [old, current] = [before, after].map((job) => {
    const group = job.TaskGroups.find(({ Name }) => Name === groupName)
    return group && fixedAtStart(job, group)
  })
  return !isDeepStrictEqual(old, current)
}

/** The parts of a group that cannot change under a running allocation. */
function fixedAtStart(job: Job, group: TaskGroup): object {
  const { EphemeralDisk, Networks, Volumes, RestartPolicy } = group
  const meta = { ...job.Meta, ...group.Meta }
  const tasks = new Map(group.Tasks.map((task) => [task.Name, fixedInTask(task, meta)]))
  const proxies = (group.Services ?? []).flatMap(({ Name, Connect }) => {
    const proxy = Connect?.SidecarService?.Proxy ?? Connect?.Gateway
    return proxy ? [[Name, proxy] as const] : []
  })
  return [EphemeralDisk, Networks, { ...Volumes }, RestartPolicy.RenderTemplates, tasks, new Map(proxies)]
}

function fixedInTask(task: Task, inheritedMeta: Record<string, string>): object {
  return [
    [task.Driver, task.User, task.Config, task.Env, { ...inheritedMeta, ...task.Meta }],
    [task.VolumeMounts, task.CSIPluginConfig],
    [task.Artifacts, task.Templates, task.Vault, task.Secrets, task.Identity, task.Identities],
    [{ ...task.Resources, IOPS: 0 }, task.LogConfig.Disabled, task.RestartPolicy.RenderTemplates],
  ]
}
