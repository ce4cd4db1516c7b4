// A harness that hid differences would pass every replay, so it is tested too.
import { randomUUID } from 'node:crypto'
import t from 'tap'
import { differences, faults } from '../parity/harness/compare.ts'
import { IndexOrder } from '../parity/harness/index-order.ts'
import { withoutIndexes } from '../parity/harness/indexes.ts'
import { Normaliser } from '../parity/harness/normalise.ts'
import { shrink } from '../reference/histories/shrink.ts'

const steady = (value: unknown) => withoutIndexes(new Normaliser().normalise(value))
const differ = (a: unknown, b: unknown) => differences(steady(a), steady(b), 'body').length > 0
const [a, b, c] = [randomUUID(), randomUUID(), randomUUID()]

t.test('IDs, recent times, indexes and the order of maps may vary', async (t) => {
  t.notOk(differ([a, b, a], [b, c, b]))
  t.notOk(differ({ CreateTime: Date.now() * 1e6 }, { CreateTime: (Date.now() - 5000) * 1e6 }))
  t.notOk(differ({ ModifyIndex: 7 }, { ModifyIndex: 8 }))
  t.notOk(differ({ Meta: { A: '1', B: '2' } }, { Meta: { B: '2', A: '1' } }))
})

t.test('nothing else may', async (t) => {
  t.ok(differ([a, a], [a, b]), 'which IDs are the same')
  t.ok(differ({ CreateTime: Date.now() * 1e6 }, { CreateTime: Date.now() }), 'the unit of a time')
  t.ok(differ({ CreateTime: 1 }, { CreateTime: 2 }), 'a time that the client chose')
  t.ok(differ({ ModifyIndex: 0 }, { ModifyIndex: 8 }), 'whether an index is 0')
  t.ok(differ({ A: 1, B: 2 }, { B: 2, A: 1 }), 'the order of fields')
  t.ok(differ({ A: null }, { A: [] }), 'null and empty')
  t.ok(differ({ A: null }, {}), 'null and absent')
  t.ok(differ({ A: 2n ** 63n - 1n }, { A: 2n ** 63n - 2n }), 'the last digit')
})

t.test('a refusal needs a hint, and a deliberate difference must be the stated one', async (t) => {
  const recorded = { step: 'read', status: 500, text: 'no' }
  const options = { differs: { because: 'it is malformed', status: 400 } }
  t.same(faults(recorded, { entry: recorded, options: {}, hint: 'why' }), [])
  t.match(faults(recorded, { entry: recorded, options: {} }), [/no X-Mock-Hint/])
  t.same(faults(recorded, { entry: { ...recorded, status: 400 }, options, hint: 'why' }), [])
  t.match(faults(recorded, { entry: { ...recorded, status: 404 }, options, hint: 'why' }), [/expected 400/])
  t.match(faults(recorded, { entry: recorded, options, hint: 'why' }), [/should differ/])
})

t.test('indexes must be in the same order, but for what Nomad leaves to chance', async (t) => {
  const reply = (request: string, body: unknown, header: number) => {
    const headers = { 'x-nomad-index': `<index:${header}>` }
    return { step: 'read', request, body: new Normaliser().normalise(body), headers }
  }
  type Pair = [nomad: ReturnType<typeof reply>, ours: ReturnType<typeof reply>]
  const agree = (...steps: Pair[]) => {
    const order = new IndexOrder()
    return steps.flatMap(([recorded, entry]) => order.faults(recorded, { entry, options: {} })).length === 0
  }
  const volumes = (CreateIndex: number, ModifyIndex: number, header: number) =>
    reply('GET /v1/volumes', [{ ID: 'db', PluginID: 'sim', CreateIndex, ModifyIndex }], header)
  const allocation = (ModifyIndex: number, ClientStatus: string, header = ModifyIndex) =>
    reply('GET /v1/allocation/a', { ID: 'a', JobID: 'db', ClientStatus, CreateIndex: 1, ModifyIndex }, header)

  t.ok(agree([volumes(20, 25, 25), volumes(3, 4, 4)]))
  t.notOk(agree([volumes(20, 25, 25), volumes(4, 4, 4)]), 'within a record')
  t.notOk(agree([volumes(20, 25, 25), volumes(3, 4, 5)]), 'against the header')
  t.notOk(agree([volumes(20, 25, 25), volumes(3, 4, 4)], [volumes(20, 26, 26), volumes(3, 4, 4)]), 'since it was seen')
  t.notOk(agree([allocation(9, 'running'), allocation(3, 'running', 1)]), "an allocation's header")

  const running: Pair = [allocation(9, 'running'), allocation(3, 'running')]
  t.ok(agree(running, [allocation(12, 'running'), allocation(3, 'running')]), 'a node may report the same again')
  t.notOk(agree(running, [allocation(12, 'complete'), allocation(3, 'complete')]), 'but a change must show')
})

t.test('a history that differs is cut down to the operations and members that matter', async (t) => {
  type Operation = { line: string; body?: { Size?: number; Name?: string } }
  const play = async (history: Operation[]) => {
    const made = history.findIndex(({ line, body }) => line === 'create' && body?.Size === -1)
    const read = history.findIndex(({ line }, at) => line === 'read' && at > made)
    return made >= 0 && read >= 0 ? { history: history.slice(0, read + 1), faults: ['Size'] } : undefined
  }
  const lists = Array.from({ length: 9 }, () => ({ line: 'list' }))
  const history = [...lists, { line: 'create', body: { Name: 'db', Size: -1 } }, ...lists, { line: 'read' }]
  const shortest = await shrink({ history, faults: [] }, play)
  t.same(shortest.history, [{ line: 'create', body: { Size: -1 } }, { line: 'read' }])
})
