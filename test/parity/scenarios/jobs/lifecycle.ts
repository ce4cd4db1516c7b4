import { scenario } from '../../harness/scenario.ts'
import { evaluated, idleJob, register, sleepingJob } from './_jobs.ts'

export default scenario({}, async (nomad) => {
  const { Job } = sleepingJob('hooks', { task: { KillTimeout: 1e8 } })
  const { Tasks } = Job.TaskGroups[0]
  for (const Hook of ['prestart', 'poststart', 'poststop']) {
    Tasks.push({ ...Tasks[0], Name: Hook, Lifecycle: { Hook }, Config: { command: '/bin/sleep', args: ['0'] } })
  }
  const noteTasks = async (title: string, lastToEnd: string) => {
    const tasks = await nomad.until(`${lastToEnd} to end`, async () => {
      const [{ TaskStates }] = await nomad.call('GET /v1/job/hooks/allocations')
      return TaskStates[lastToEnd].State === 'dead' && TaskStates
    })
    nomad.note(title, tasks)
  }

  await register(nomad, { Job })
  await noteTasks('the hooks around the start have run', 'poststart')
  await nomad.call('DELETE /v1/job/hooks')
  await noteTasks('and the last runs after the stop', 'poststop')

  const pick = ({ PlanAnnotations, QueuedAllocations }: any) => ({ PlanAnnotations, QueuedAllocations })
  const { EvalID } = await register(nomad, idleJob('nowhere', { job: { Type: 'system' } }))
  await nomad.step('a system job with no node to try', `GET /v1/evaluation/${EvalID}`, { pick })
  const stop = await nomad.call('DELETE /v1/job/nowhere')
  await evaluated(nomad, stop.EvalID)
  await nomad.step('is stopped', `GET /v1/evaluation/${stop.EvalID}`, { pick })
})
