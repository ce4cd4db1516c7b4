import { withoutZeroValues } from '../../harness/entry.ts'
import { scenario } from '../../harness/scenario.ts'
import { inOrder, MACHINE_FACTS, reach } from '../claims/_claims.ts'
import { ANYWHERE, createShared, jobOf, noteRoom, plan, run, SMALL, stop, type Parts } from './_room.ts'

const system = (MemoryMB: number, job: object = ANYWHERE): Parts => ({
  resources: { MemoryMB },
  job: { Type: 'system', ...job },
  group: { Update: { MaxParallel: 2, MinHealthyTime: 100_000_000 } },
})

export default scenario({ nodes: 2, setups: { 'node-1': SMALL, 'node-2': SMALL } }, async (nomad) => {
  await createShared(nomad)
  await run(nomad, 'hog', { resources: { MemoryMB: 1500 } }, 'running')
  await plan(nomad, 'its only node is full', system(600, {}))
  await plan(nomad, 'one of two is', system(600))

  await run(nomad, 'agent', system(600), 'running')
  await noteRoom(nomad, 'it is blocked on that one', 'agent')
  const evaluations = inOrder(await nomad.call('GET /v1/job/agent/evaluations'))
  const { BlockedEval, QueuedAllocations, FailedTGAllocs } = evaluations[0]
  nomad.note('its evaluation', withoutZeroValues({ BlockedEval, QueuedAllocations, FailedTGAllocs }), MACHINE_FACTS)
  await nomad.step('its deployment', 'GET /v1/job/agent/deployment', {
    pick: ({ TaskGroups: { app } }) => [app.DesiredTotal, app.PlacedAllocs],
  })
  await stop(nomad, 'hog')
  await reach(nomad, 'agent', 'running', 'running')
  await noteRoom(nomad, 'until there is room', 'agent')

  await run(nomad, 'agent', system(1700), 'complete', 'complete', 'running', 'running')
  await noteRoom(nomad, 'a replacement has the room of what it stops', 'agent')
  await plan(nomad, 'a version that fits nowhere', system(1900, {}), 'agent')
  await nomad.call('PUT /v1/jobs', jobOf('agent', system(1900)))
  await nomad.pause(4000)
  await noteRoom(nomad, 'is registered', 'agent')
})
