import { scenario } from '../../harness/scenario.ts'
import { reach } from '../claims/_claims.ts'
import { ANYWHERE, createShared, run, SMALL, stop, type Parts } from './_room.ts'

const RACK = '${meta.rack}'
const setups = { 'node-1': { ...SMALL, meta: { rack: 'a' } }, 'node-2': { ...SMALL, meta: { rack: 'b' } } }
const toward = (RTarget: string, Weight = 100) => ({ LTarget: RACK, Operand: '=', RTarget, Weight })
const spread = (targets: Record<string, number> = {}, Attribute = RACK, Weight = 50) => ({
  Attribute,
  Weight,
  SpreadTarget: Object.entries(targets).map(([Value, Percent]) => ({ Value, Percent })),
})

const CASES: Record<string, [count: number, Parts]> = {
  for: [2, { job: { Affinities: [toward('b')] } }],
  against: [2, { task: { Affinities: [toward('a', -100)] } }],
  outweighed: [4, { group: { Affinities: [toward('a', 30), toward('b', 40)] } }],
  even: [4, { group: { Spreads: [spread()], Affinities: [toward('b')] } }],
  most: [5, { job: { Spreads: [spread({ b: 80 })] } }],
  all: [3, { group: { Spreads: [spread({ b: 100 })] } }],
  none: [3, { group: { Spreads: [spread({ b: 0, a: 50 })] } }],
  unknown: [2, { group: { Spreads: [spread({}, '${meta.none}', 20), spread({ b: 50, '*': 25 }, RACK, 60)] } }],
}

export default scenario({ nodes: 2, setups }, async (nomad) => {
  await createShared(nomad)
  const nodesOf = (allocations: any[]) => allocations.map(({ NodeName }) => NodeName)
  for (const [id, [Count, { job, group, task }]] of Object.entries(CASES)) {
    const parts = { job: { ...ANYWHERE, ...job }, group: { Count, ...group }, task }
    nomad.note(id, nodesOf(await run(nomad, id, parts, ...Array(Count).fill('running'))).sort())
    await stop(nomad, id)
  }

  await run(
    nomad,
    'filler',
    { job: { ...ANYWHERE, Affinities: [toward('b')] }, resources: { MemoryMB: 400 } },
    'running',
  )
  const shy = { job: { ...ANYWHERE, Affinities: [toward('b', -100)] }, group: { Count: 2 } }
  nomad.note(
    'an affinity that does not match is a 0 in the mean',
    nodesOf(await run(nomad, 'shy', shy, 'running', 'running')),
  )
  for (const id of ['filler', 'shy']) await stop(nomad, id)

  const drawn = (rack: string, EphemeralDisk: object, MemoryMB = 32): Parts => ({
    job: { ...ANYWHERE, Affinities: [toward(rack)] },
    group: { EphemeralDisk },
    task: { Env: { rack } },
    resources: { MemoryMB },
  })
  for (const [id, disk] of Object.entries({ plain: {}, sticky: { Sticky: true }, migrating: { Migrate: true } })) {
    await run(nomad, id, drawn('b', disk), 'running')
    const [, second] = await run(nomad, id, drawn('a', disk), 'complete', 'running')
    await nomad.call(`PUT /v1/allocation/${second.ID}/stop`)
    const all = await reach(nomad, id, 'complete', 'complete', 'running')
    const { Metrics } = await nomad.call(`GET /v1/allocation/${second.ID}`)
    nomad.note(`a ${id} disk, updated and stopped`, [nodesOf(all), Metrics.NodesEvaluated])
  }
  await stop(nomad, 'plain')
  await stop(nomad, 'migrating')

  await run(nomad, 'hog', { job: { ...ANYWHERE, Affinities: [toward('b')] }, resources: { MemoryMB: 1000 } }, 'running')
  nomad.note('the fuller node is filled first', nodesOf(await run(nomad, 'small', { job: ANYWHERE }, 'running')))
  const grown = drawn('b', { Sticky: true }, 1000)
  const moved = await run(nomad, 'sticky', grown, 'complete', 'complete', 'complete', 'running')
  nomad.note('a sticky disk leaves a node without room', moved.at(-1).NodeName)
})
