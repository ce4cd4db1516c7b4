// Random creates, claims, releases, drains, node failures and plugin errors, and what must hold after any of them.
import fc from 'fast-check'
import assert from 'node:assert/strict'
import { ACCESS_MODES } from '../../src/domain/volumes/volume.ts'
import type { ClaimWorld } from './claims.ts'
import { claimJob } from './jobs.ts'
import { capability, volumeBody } from './volumes.ts'

export const NODES = ['node-1', 'node-2', 'node-3']
const JOBS = ['a', 'b', 'c']
const RPCS = [
  'ControllerPublishVolume',
  'NodeStageVolume',
  'NodePublishVolume',
  'NodeUnpublishVolume',
  'ControllerUnpublishVolume',
] as const

export const RUNS = { seed: Number(process.env.MODEL_SEED ?? 4), numRuns: Number(process.env.MODEL_RUNS ?? 15) }

// Each volume is named after the one access mode in which it is used.
const volume = fc.constantFrom(...ACCESS_MODES)
const node = fc.constantFrom(...NODES)
const job = fc.constantFrom(...JOBS)

export function action<Values extends unknown[]>(
  name: string,
  inputs: { [K in keyof Values]: fc.Arbitrary<Values[K]> },
  act: (...values: Values) => Promise<unknown>,
) {
  return fc
    .tuple<Values>(...inputs)
    .map((values) => ({ run: () => act(...values), toString: () => `${name}(${values})` }))
}

/** The world must have a seed, and a node for each of `NODES`. */
export async function storiesOf(nomad: ClaimWorld, { mayFailToWrite = false } = {}) {
  const nodeIds = new Map(await Promise.all(NODES.map(async (name) => [name, await nomad.nodeId(name)] as const)))
  const seen = new Set<string>()

  async function begin() {
    await nomad.reset()
    await nomad.clock.freeze()
    for (const mode of ACCESS_MODES) await nomad.create(mode, mode)
  }

  /** A request that may be refused. Only a fault of the emulator's own fails the test. */
  async function attempt(line: string, body?: unknown) {
    const { text } = await nomad.send(line, { body })
    assert.doesNotMatch(text, /internal error in nomad-csi-mock/)
    if (!mayFailToWrite) assert.doesNotMatch(text, /could not write to the database/)
  }

  const claim = action('claim', [volume, fc.constantFrom('read', 'write'), node], (volume, mode, node) =>
    attempt('POST /_mock/claims', { volume, mode, node }),
  )
  const runJob = action(
    'run',
    [job, volume, fc.boolean(), fc.integer({ min: 1, max: 3 })],
    (id, mode, ReadOnly, count) =>
      attempt(
        'PUT /v1/jobs',
        claimJob(id, mode, { AccessMode: mode, ReadOnly, count: mode.startsWith('multi') ? count : 1 }),
      ),
  )
  const anyAction = fc.oneof(
    { weight: 4, arbitrary: claim },
    { weight: 4, arbitrary: runJob },
    action('create', [volume], (mode) =>
      attempt(`PUT /v1/volume/csi/${mode}/create`, volumeBody(mode, { RequestedCapabilities: [capability(mode)] })),
    ),
    action('deregister', [volume], (id) => attempt(`DELETE /v1/volume/csi/${id}`)),
    action('release', [fc.nat()], async (position) => {
      const claims = await nomad.claims.list()
      await attempt(`DELETE /_mock/claims/${claims[position % claims.length]?.allocation}`)
    }),
    action('stop', [job, fc.boolean()], (id, purge) => attempt(`DELETE /v1/job/${id}?purge=${purge}`)),
    action('detach', [volume, node], (id, name) =>
      attempt(`DELETE /v1/volume/csi/${id}/detach?node=${nodeIds.get(name)}`),
    ),
    action('drain', [node, fc.boolean()], (name, isOn) =>
      attempt(`PUT /v1/node/${nodeIds.get(name)}/drain`, {
        DrainSpec: isOn ? { Deadline: 60e9 } : null,
        MarkEligible: true,
      }),
    ),
    action('status', [node, fc.constantFrom('ready', 'down')], (name, status) =>
      attempt(`PUT /_mock/nodes/${name}`, { status }),
    ),
    action('health', [node, fc.boolean()], (name, healthy) =>
      attempt(`PUT /_mock/nodes/${name}/plugins/sim`, { healthy }),
    ),
    {
      weight: 2,
      arbitrary: action(
        'fault',
        [fc.constantFrom(...RPCS), fc.constantFrom('INTERNAL', 'FAILED_PRECONDITION', undefined)],
        (rpc, code) => nomad.faults.add({ rpc, code, delayMs: 3, times: 2 }),
      ),
    },
    action('wait', [], () => attempt('POST /_mock/clock', { advance: '1m' })),
  )

  async function checkInvariants() {
    const claims: any[] = await nomad.claims.list()
    for (const { state } of claims) seen.add(state)
    assert.deepEqual(
      claims.filter(({ state }) => state !== 'held' && state !== 'stuck'),
      [],
      'work was left undone',
    )

    for (const { ID, CurrentWriters, CurrentReaders } of await nomad.call('GET /v1/volumes?type=csi')) {
      const mostWriters = ID.endsWith('reader-only') ? 0 : ID === 'multi-node-multi-writer' ? Infinity : 1
      assert.ok(CurrentWriters <= mostWriters, `${ID} has ${CurrentWriters} writers`)
      assert.ok(CurrentReaders <= (ID.startsWith('single') ? 1 : Infinity), `${ID} has ${CurrentReaders} readers`)
    }

    const allocations: any[] = await nomad.call('GET /v1/allocations?task_states=false')
    const statusOf = new Map(allocations.map(({ ID, ClientStatus }) => [ID, ClientStatus]))
    for (const status of statusOf.values()) seen.add(status)
    const running = allocations.filter(
      ({ JobType, ClientStatus }) => JobType === 'service' && ClientStatus === 'running',
    )
    const mounted = claims.filter(({ state, allocation }) => state === 'held' && statusOf.get(allocation) !== 'pending')
    assert.deepEqual(mounted.map(({ allocation }) => allocation).sort(), running.map(({ ID }) => ID).sort())

    // Without a controller, nothing can ask the storage.
    const attached = await nomad.attachments().catch(() => undefined)
    const places = (some: any[]) => some.map(({ volume, node }) => `${volume}@${node}`)
    for (const place of attached ?? []) assert.ok(places(claims).includes(place), `${place} is attached with no claim`)
    for (const place of places(mounted)) assert.ok(attached?.includes(place), `${place} is in use but not attached`)
  }

  async function releaseEverything() {
    await nomad.faults.clear()
    for (const id of JOBS) await nomad.call(`DELETE /v1/job/${id}`)
    for (const name of NODES) {
      await nomad.nodes.put(name, { status: 'ready' })
      await nomad.call(`PUT /v1/node/${nodeIds.get(name)}/drain`, { MarkEligible: true })
    }
    for (const { allocation } of await nomad.claims.list()) await nomad.claims.release(allocation)
    await nomad.call('PUT /v1/system/gc')
    assert.deepEqual([await nomad.claims.list(), await nomad.attachments()], [[], []])
    for (const { AccessMode } of await nomad.call('GET /v1/volumes?type=csi')) assert.equal(AccessMode, '')
  }

  return { seen, attempt, anyAction, begin, checkInvariants, releaseEverything }
}
