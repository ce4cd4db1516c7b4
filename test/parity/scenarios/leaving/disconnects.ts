// A node that is away for less than `lost_after`, and comes back.
import { scenario } from '../../harness/scenario.ts'
import { MACHINE_FACTS } from '../claims/_claims.ts'
import { seconds, stageOf, type JobPlan } from './_leaving.ts'

const KEPT = { Disconnect: { LostAfter: seconds(3600), Replace: false } }
const QUICK = { MinHealthyTime: seconds(0.1) }

function replaced(Reconcile: string): JobPlan {
  const ReschedulePolicy = { Delay: seconds(15), DelayFunction: 'constant', Attempts: 0, Unlimited: true }
  return { isPlain: true, Disconnect: { LostAfter: seconds(3600), Reconcile }, ReschedulePolicy }
}

const PLANS: Record<string, JobPlan> = {
  kept: KEPT,
  plain: { isPlain: true },
  original: replaced('keep_original'),
  replacement: { ...replaced('keep_replacement'), isPlain: false },
  longest: replaced('longest_running'),
  batch: { ...replaced('keep_original'), type: 'batch' },
  deploying: { ...replaced('keep_original'), Update: { ...QUICK, HealthCheck: 'manual' } },
  system: { type: 'system', nodes: [2], ...KEPT },
  stopped: KEPT,
  migrated: { isPlain: true, ...KEPT },
  updated: { isPlain: true, Update: QUICK, ...KEPT },
  scaled: { isPlain: true, ...KEPT },
}

export default scenario({ nodes: 2 }, async (nomad) => {
  const stage = await stageOf(nomad, { ...PLANS, purged: KEPT })
  const ids = Object.keys(PLANS)
  await stage.begin()
  const [{ ID: kept }] = await stage.allocations('kept')
  const noteKept = (title: string) =>
    nomad.step(title, `GET /v1/allocation/${kept}`, {
      pick: ({ AllocStates, ClientDescription, TaskStates }) => ({ AllocStates, ClientDescription, TaskStates }),
    })

  await stage.setHeartbeats(false)
  stage.startClock()
  await stage.reach(9)
  await stage.noteNode('the node is disconnected')
  await stage.notePlugin('its plugin is healthy, and no longer expected')
  await stage.note('at first', ids)
  await noteKept('an unknown allocation')
  await nomad.step('its evaluation', 'GET /v1/job/kept/evaluations', {
    ...MACHINE_FACTS,
    races: true,
    pick: (evaluations) => evaluations.find(({ WaitUntil }: any) => WaitUntil),
  })
  await nomad.step('it keeps its claim', 'DELETE /v1/volume/csi/kept?force=true')

  await stage.reach(25)
  await stage.note('after the reschedule delay', ids)
  await nomad.call('DELETE /v1/job/stopped')
  await nomad.call('DELETE /v1/job/purged?purge=true')
  await stage.stopAllocation('migrated')
  await stage.run('updated', { release: 2 })
  await stage.run('scaled', { Count: 2 })
  await stage.reach(35)
  await stage.note('changed meanwhile', ['stopped', 'migrated', 'updated', 'scaled'])
  await nomad.step('a purge calls off the timeout', 'GET /v1/job/purged/evaluations', {
    pick: (evaluations) =>
      evaluations.filter(({ WaitUntil }: any) => WaitUntil).map((e: any) => [e.Status, e.StatusDescription]),
  })
  await stage.nudge('nudge')
  await nomad.pause(3000)
  await nomad.step('and frees the volume', 'DELETE /v1/volume/csi/purged')

  await stage.setHeartbeats(true)
  await nomad.pause(20_000)
  for (const id of ['replacement', 'migrated']) await stage.running(id)
  await stage.noteNode('the node is back')
  // Its allocations' reports race with the evaluations, so the task events of those that lose are left out too.
  await stage.note('back', ['kept', 'batch', 'deploying', 'scaled', 'stopped', 'updated', 'plain'], 'evaluations')
  for (const id of ['original', 'replacement', 'longest', 'migrated', 'system']) {
    const pick = (stub: any) => [stub.NodeName, stub.DesiredStatus, stub.ClientStatus, stub.DesiredDescription]
    const wanted = (await stage.allocations(id)).map(pick)
    nomad.note(`reconciled: ${id}`, id === 'migrated' ? wanted.map((each) => each.slice(1)) : wanted)
  }
  await noteKept('the same allocation runs')
  await nomad.step('and its timeout is cancelled', 'GET /v1/job/kept/evaluations', {
    pick: (evaluations) =>
      evaluations.filter(({ WaitUntil }: any) => WaitUntil).map((e: any) => [e.Status, e.StatusDescription]),
  })
  await nomad.until('the plugin', async () => (await nomad.call('GET /v1/plugin/csi/disk')).NodesHealthy === 2)
  await stage.notePlugin('the plugin runs again')
})
