// Shutdown delays, and tasks that are slow to stop. Each stage lasts twelve seconds, and is looked at halfway.
import { scenario } from '../../harness/scenario.ts'
import { seconds, stageOf, type JobPlan } from './_leaving.ts'

const STAGE = seconds(12)
const EVERY_STAGE = { ShutdownDelay: STAGE, tasks: [{ ShutdownDelay: STAGE, stopsAfter: 12 }] }

const STOPPED: Record<string, JobPlan> = {
  group: { ShutdownDelay: STAGE },
  task: { tasks: [{ ShutdownDelay: STAGE }] },
  all: EVERY_STAGE,
  timeout: { tasks: [{ stopsAfter: 100, KillTimeout: STAGE }] },
  batch: { type: 'batch', ShutdownDelay: STAGE },
  system: { type: 'system', ShutdownDelay: STAGE },
  siblings: { tasks: [{ ShutdownDelay: STAGE }, { Name: 'slow', stopsAfter: 24 }] },
  signalled: { tasks: [{ stopsAfter: 100 }] },
  hurried: { tasks: [{ ShutdownDelay: seconds(100) }] },
  rerun: { isPlain: true, ShutdownDelay: 2 * STAGE },
}

const OTHERS: Record<string, JobPlan> = {
  skipped: EVERY_STAGE,
  moved: { isPlain: true, ShutdownDelay: STAGE, tasks: [{ ShutdownDelay: STAGE }] },
  updated: { ShutdownDelay: 2 * STAGE },
  late: {
    isPlain: true,
    ShutdownDelay: 2 * STAGE,
    Update: { MinHealthyTime: seconds(0.1), HealthyDeadline: seconds(10), ProgressDeadline: STAGE },
  },
  purged: EVERY_STAGE,
}

export default scenario({}, async (nomad) => {
  const stage = await stageOf(nomad, { ...STOPPED, ...OTHERS })
  const watched = [...Object.keys(STOPPED), 'skipped', 'moved', 'updated', 'late']
  await stage.begin()

  await Promise.all([
    ...Object.keys(STOPPED).map((id) => nomad.call(`DELETE /v1/job/${id}`)),
    nomad.call('DELETE /v1/job/skipped?no_shutdown_delay=true'),
    stage.stopAllocation('moved', '?no_shutdown_delay=true'),
    stage.run('updated', { release: 2 }),
    stage.run('late', { release: 2 }),
  ])
  stage.startClock()
  await stage.reach(7)
  await stage.note('the first stage', watched)
  const [{ ID: signalled }] = await stage.allocations('signalled')
  await nomad.step('a stopping task holds its volume', 'DELETE /v1/volume/csi/signalled')
  await nomad.step('and cannot be restarted', `PUT /v1/client/allocation/${signalled}/restart`, { body: {} })
  await nomad.call(`PUT /v1/client/allocation/${signalled}/signal`, { Signal: 'SIGKILL' })
  await nomad.call('DELETE /v1/job/hurried?no_shutdown_delay=true')
  await stage.run('rerun')

  await stage.reach(19)
  await stage.note('the second', watched)
  await stage.reach(32)
  await stage.note('the third', ['all', 'siblings', 'rerun'])
  await stage.reach(44)
  for (const id of ['updated', 'late']) await stage.running(id)
  await stage.note('the end', ['all', 'updated', 'late'])
  for (const id of ['task', 'timeout', 'skipped']) {
    await nomad.step(`the events of ${id}`, `GET /v1/job/${id}/allocations`, { pick: ([{ TaskStates }]) => TaskStates })
  }

  // Last, since a write to any other volume would have Nomad free this one early.
  await nomad.call('DELETE /v1/job/purged?purge=true&no_shutdown_delay=true')
  stage.startClock()
  await stage.reach(30)
  await nomad.step('a purge skips no delay', 'DELETE /v1/volume/csi/purged')
  await stage.reach(43)
  await nomad.step('and then frees the volume', 'DELETE /v1/volume/csi/purged')
})
