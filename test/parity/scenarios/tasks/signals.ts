// Which signals end a program that handles none, where no container shields it.
import { scenario } from '../../harness/scenario.ts'
import { register, SECOND, sleepingJob } from '../jobs/_jobs.ts'

const SIGNALS = ['WINCH', 'CONT', 'NULL', 'HUP', 'USR1', 'USR2', 'ALRM', 'PIPE', 'TERM', 'URG', 'STKFLT']

export default scenario({}, async (nomad) => {
  const RestartPolicy = { Attempts: 1, Delay: 600 * SECOND }
  const body = sleepingJob('j', { task: { Driver: 'raw_exec', LogConfig: { Disabled: true }, RestartPolicy } })
  const [group] = body.Job.TaskGroups
  const [task] = group.Tasks
  group.Tasks = [...SIGNALS.map((Name) => ({ ...task, Name })), { ...task, Name: 'own', KillSignal: 'SIGUSR1' }]
  await register(nomad, body)
  const allocation = async () => (await nomad.call('GET /v1/job/j/allocations'))[0]
  const states = async () => Object.entries<any>((await allocation()).TaskStates ?? {})
  await nomad.until(
    'the tasks',
    async () => (await states()).filter(([, { State }]) => State === 'running').length === group.Tasks.length,
  )

  const { ID } = await allocation()
  for (const Task of SIGNALS) await nomad.call(`PUT /v1/client/allocation/${ID}/signal`, { Task, Signal: `SIG${Task}` })
  await nomad.call(`PUT /v1/client/allocation/${ID}/restart`, { TaskName: 'own' })
  await nomad.pause(3000)
  const exits = (await states()).map(([name, { Events }]) => [
    name,
    Events.find(({ Type }: any) => Type === 'Terminated')?.DisplayMessage ?? 'runs on',
  ])
  nomad.note('exits', Object.fromEntries(exits))
})
