// Jobs on host volumes that come, change and go. After each operation, all that it causes is waited for.
import fc from 'fast-check'
import { outcome, PATHS, purge, untilReported } from '../../../parity/scenarios/host-volumes/_host-volumes.ts'
import { EVERY_MODE, hostJob, hostVolumeBody } from '../../../support/host-volumes.ts'
import { deleteVolumes, hostVolumeRequest, meetNodes, sendToVolumes, SETUP, volumeName } from './_host-volumes.ts'
import { anyOf, mostly, sometimes, weighted } from '../choices.ts'
import { operationSet, type Player } from '../history.ts'
import type { Request } from '../requests.ts'

const SHARERS = ['one', 'two']
const SINGLE_WRITERS = ['solo', 'rival']
const JOBS = [...SHARERS, ...SINGLE_WRITERS]
const UNBLOCKING_MS = 400

// A single writer that comes to share its volume wedges a real node. So those have a volume and jobs of their own.
const request = fc.oneof(
  fc.record({
    id: anyOf(...SHARERS),
    source: mostly(volumeName, anyOf('logs'), 5),
    mode: sometimes(anyOf('writer', 'reader-only', 'multi-writer'), 1),
    ReadOnly: fc.boolean(),
  }),
  fc.record({
    id: anyOf(...SINGLE_WRITERS),
    source: anyOf('@single.Name'),
    mode: anyOf('single-writer'),
    ReadOnly: anyOf(false),
  }),
)

const runJob = fc
  .tuple(request, anyOf(1, 1, 2, 0), fc.boolean())
  .map(([{ id, source, mode, ReadOnly }, count, isSticky]) => ({
    line: 'PUT /v1/jobs',
    body: hostJob(id, source, {
      count,
      ReadOnly,
      AccessMode: mode && `single-node-${mode}`,
      Sticky: isSticky && source !== 'logs',
    }),
  }))

const operation = weighted<Request>(
  [4, hostVolumeRequest.filter(({ line }) => !line.startsWith('GET'))],
  [4, runJob],
  [1, anyOf(...JOBS).map((id) => ({ line: `DELETE /v1/job/${id}` }))],
)

async function noteState({ nomad, scope }: Player): Promise<void> {
  const jobs = []
  for (const id of JOBS) {
    const { running, filtered } = await outcome(nomad, id)
    jobs.push({ running: running.length, filtered })
  }
  const claims = (await nomad.call('GET /v1/volumes/claims')).map(({ ID, JobID, VolumeID }: any) => ({
    JobID,
    VolumeID,
    ID,
  }))
  const [{ HostVolumes }] = await nomad.call('GET /v1/nodes')
  const listed = Object.values<any>(HostVolumes).filter(({ Name }) => Name.startsWith(`${scope}-`))
  nomad.note('the state', { jobs, claims, listed }, { ...PATHS, unordered: ['claims', 'listed'] })
}

export default operationSet({
  needs: { setups: { 'node-1': SETUP } },
  length: 25,
  operation,

  async begin(player) {
    const { nomad, memory, scope } = player
    await meetNodes(player)
    for (const [slot, name] of Object.entries({ a: 'db', single: 'single' })) {
      const body = hostVolumeBody(`${scope}-${name}`, { RequestedCapabilities: EVERY_MODE })
      memory.set(slot, (await nomad.call('PUT /v1/volume/host/create', body)).Volume)
    }
    await untilReported(nomad)
  },

  async perform(player, request) {
    const { nomad } = player
    const isJob = request.line.includes('/v1/job')
    // Nomad names the allocations that use a volume in the order of their IDs.
    const mask: typeof PATHS.mask = [...(PATHS.mask ?? []), [/(?<=allocs \(|allocations: \[)[^)\]]+/, '<ids>']]
    const { status } = await sendToVolumes(player, request, isJob ? { pick: () => null } : { mask })
    if (status !== 200) return
    // No reply tells that a node has reported a changed path, or a deletion.
    await nomad.pause(isJob ? 0 : 1500)
    await untilReported(nomad)
    for (const id of JOBS) await outcome(nomad, id)
    await nomad.pause(UNBLOCKING_MS)
    await noteState(player)
  },

  async end(player) {
    await purge(player.nomad, ...JOBS)
    await deleteVolumes(player)
  },
})
