// raw_exec has no file system of its own to mount into, so a group that has such a task may be denied its volumes.
import { scenario } from '../../harness/scenario.ts'
import * as steps from './_claims.ts'

const like = (task: any, Name: string, Driver: string, fields: object = {}) => ({ ...task, Name, Driver, ...fields })
const UNMOUNTED = { VolumeMounts: null }

const TASKS: Record<string, (task: any) => object[]> = {
  mounting: (task) => [like(task, 'raw', 'raw_exec')],
  unmounted: (task) => [like(task, 'raw', 'raw_exec', UNMOUNTED)],
  several: (task) => [like(task, 'z', 'raw_exec'), like(task, 'a', 'raw_exec')],
  beside: (task) => [task, like(task, 'raw', 'raw_exec', UNMOUNTED)],
  both: (task) => [like(task, 'raw', 'raw_exec'), task],
  idle: (task) => [like(task, 'raw', 'raw_exec'), { ...task, ...UNMOUNTED }],
}

function withTasks(id: string): steps.Edit {
  return (job, group, task) => {
    steps.neverRescheduled(job, group, task)
    group.Tasks = TASKS[id](task)
  }
}

/** The tasks of a group race. Which failure comes first, and how far the others have got by then, is left to chance. */
function steady(state: any) {
  const isOfSibling = ({ Type }: any) => Type === 'Sibling Task Failed'
  if (state.Failed) return { ...state, Events: state.Events.filter((event: any) => !isOfSibling(event)) }
  return state.State === 'dead' ? { State: state.State, Events: state.Events.filter(isOfSibling) } : state
}

export default scenario({}, async (nomad) => {
  async function noteStart(title: string, id: string) {
    const { TaskStates } = await nomad.until(`job ${id} to run or fail`, async () => {
      const [allocation] = await nomad.call(`GET /v1/job/${id}/allocations`)
      const states = new Set(Object.values<any>(allocation?.TaskStates ?? {}).map(({ State }) => State))
      return states.size === 1 && !states.has('pending') ? allocation : undefined
    })
    nomad.note(title, Object.fromEntries(Object.entries<any>(TaskStates).map(([name, state]) => [name, steady(state)])))
  }

  await steps.createVolumes(nomad, [...Object.keys(TASKS), 'held'])
  for (const id of Object.keys(TASKS)) {
    await steps.run(nomad, id, {}, withTasks(id))
    await noteStart(`tasks: ${id}`, id)
    if (id !== 'beside') await steps.untilHeldBy(nomad, id, 0)
    steps.noteCallNames(nomad, 'its calls', id)
  }
  await steps.noteVolume(nomad, 'the volume of a group that was denied', 'mounting')

  await steps.run(nomad, 'held')
  await steps.reach(nomad, 'held', 'running')
  await steps.run(nomad, 'reader', { Source: 'held', ...steps.READER }, withTasks('mounting'))
  await noteStart('a reader that would otherwise wait', 'reader')
})
