// One tour for every profile. On real Nomad the plugin is `nomad-csi-mock plugin`, so a recording shows what Nomad makes
// of that driver's answers, and what it sends back to it.
import type { ClaimJobOptions } from '../../../support/jobs.ts'
import { capability, volumeBody } from '../../../support/volumes.ts'
import { scenario, type Session } from '../../harness/scenario.ts'
import * as steps from '../claims/_claims.ts'

type Fields = Record<string, unknown>

interface Tour {
  profile: string
  /** What any volume needs. */
  fields?: Fields
  /** Of the driver's own form. */
  unknownId: string
  /** More volumes to create, by ID. */
  creates?: Record<string, Fields>
}

const GIB = 2 ** 30
const SIZES = {
  tiny: { RequestedCapacityMin: 1000 },
  odd: { RequestedCapacityMin: 10.5 * GIB },
  exact: { RequestedCapacityMin: 10.5 * GIB, RequestedCapacityMax: 10.5 * GIB },
  capped: { RequestedCapacityMax: 2 * GIB },
}
const MODES = [
  ['single-node-reader-only', 'file-system'],
  ['single-node-writer', 'block-device'],
  ['multi-node-single-writer', 'file-system'],
  ['multi-node-multi-writer', 'file-system'],
  ['multi-node-multi-writer', 'block-device'],
]
// Nomad grows a claimed volume only if it has some mount options.
const DB = { RequestedCapacityMin: 20 * GIB, MountOptions: {} }

const pick = ({ Volumes: [{ ExternalID, Capacity, Context, Topologies }] }: any) => ({
  ExternalID,
  Capacity,
  Context,
  Topologies,
})

export function tourOf({ profile, fields, unknownId, creates }: Tour) {
  return scenario({ nodes: 2, quirks: ['unpublish-without-secrets'] }, async (nomad) => {
    const body = (id: string, more?: Fields) => volumeBody(id, { PluginID: 'csi', ...fields, ...more })
    const create = (title: string, id: string, more?: Fields) =>
      nomad.step(title, `PUT /v1/volume/csi/${id}/create`, { body: body(id, more), pick })
    const register = (title: string, id: string, more?: Fields) =>
      nomad.step(title, `PUT /v1/volume/csi/${id}`, { body: body(id, more), pick })

    await nomad.startPlugin('csi', { sim: { profile } })
    const { Provider, Version, Controllers, Nodes } = await nomad.call('GET /v1/plugin/csi/csi')
    const first = await steps.nodeId(nomad, 'node-1')
    nomad.note('the plugin', { Provider, Version, controller: Controllers[first], node: Nodes[first] })

    await create('the least that it takes', 'plain')
    await create('with nothing', 'bare', { Parameters: null, Secrets: null })
    await create('an unknown parameter', 'typo', { Parameters: { ...(fields?.Parameters as Fields), tpye: 'fast' } })
    await create('a foreign topology', 'rack', { RequestedTopologies: { Required: [{ Segments: { rack: 'r1' } }] } })
    for (const [id, more] of Object.entries({ ...SIZES, ...creates })) await create(`create ${id}`, id, more)
    for (const [at, modes] of MODES.entries()) {
      await create(modes.join(' as '), `mode-${at}`, { RequestedCapabilities: [capability(...modes)] })
    }
    const { ExternalID, Context } = (await create('the volume to claim', 'db', DB)).json.Volumes[0]
    await create('its name again', 'again', { ...DB, Name: 'db' })
    await create('its name with another size', 'larger', { Name: 'db', RequestedCapacityMin: 30 * GIB })

    await register('register an unknown disk', 'unknown', { ExternalID: unknownId, Context })
    await register('register a guessed ID', 'guessed', { ExternalID: 'vol-db' })
    await register('register it without its context', 'contextless', { ExternalID })
    await register('register it as a shared block device', 'shared', {
      ExternalID,
      RequestedCapabilities: [capability('multi-node-multi-writer', 'block-device')],
    })
    await snapshotsAndCopies(nomad, create, ExternalID, fields?.Secrets)

    await claim(nomad, 'a claim', 'db')
    await create('grow it', 'db', { ...DB, RequestedCapacityMin: 21.5 * GIB })
    nomad.note('the calls so far', steps.callsOn(nomad, 'db', ExternalID))
    await nomad.step('the disks', 'GET /v1/volumes/external?plugin_id=csi&per_page=3')
    await claim(nomad, 'a mount without the context', 'contextless')
    await claim(nomad, 'a reader', 'plain', steps.READER)
    await claim(nomad, 'a mode that the volume lacks', 'odd', steps.MULTI)
    if ((await nomad.send('GET /v1/volume/csi/unknown')).status === 200)
      await claim(nomad, 'an unknown disk', 'unknown')
    // Last, since Nomad may go on trying it.
    await claim(nomad, 'the same disk on a second node', 'again', { node: 'node-2' })

    await nomad.step('delete it while in use', 'DELETE /v1/volume/csi/db/delete')
    await nomad.call('DELETE /v1/job/plain')
    await steps.untilHeldBy(nomad, 'plain', 0)
    await nomad.step('delete one that is free', 'DELETE /v1/volume/csi/plain/delete')
  })
}

async function snapshotsAndCopies(
  nomad: Session,
  create: (title: string, id: string, more?: Fields) => Promise<unknown>,
  CloneID: string,
  secrets: unknown = {},
) {
  await create('a clone', 'clone', { CloneID, RequestedCapacityMin: 20 * GIB })
  await create('a smaller clone', 'small-clone', { CloneID, RequestedCapacityMin: GIB })
  const { json } = await nomad.step('a snapshot', 'PUT /v1/volumes/snapshot', {
    body: { Snapshots: [{ SourceVolumeID: 'db', Name: 'nightly' }] },
  })
  if (!json) return
  const [{ ID: SnapshotID }] = json.Snapshots
  await create('restore it at once', 'restored', { SnapshotID, RequestedCapacityMin: 20 * GIB })
  await nomad.step('the snapshots', 'GET /v1/volumes/snapshot?plugin_id=csi')
  await nomad.step('a small page of them', 'GET /v1/volumes/snapshot?plugin_id=csi&per_page=1')
  const line = `DELETE /v1/volumes/snapshot?plugin_id=csi&snapshot_id=${encodeURIComponent(SnapshotID)}`
  await nomad.step('delete it without secrets', line)
  const header = Object.entries(secrets as Fields).map((pair) => pair.join('='))
  await nomad.step('delete it', line, { headers: { 'X-Nomad-CSI-Secrets': header.join() } })
}

/** Runs a job on the volume, and notes whether it runs, fails, or waits for a call that goes on failing. */
async function claim(nomad: Session, title: string, id: string, options?: ClaimJobOptions) {
  const callsBefore = nomad.target.calls().length
  await steps.run(nomad, id, options, steps.neverRescheduled)
  const status = await nomad.until(`job ${id} to settle`, async () => {
    const [{ ClientStatus }] = await nomad.call(`GET /v1/job/${id}/allocations`)
    const calls = nomad.target.calls().slice(callsBefore)
    const isRetried = calls.filter(({ rpc }) => rpc === 'ControllerPublishVolume').length > 1 || !nomad.target.isReal
    return ClientStatus !== 'pending' || isRetried ? ClientStatus : undefined
  })
  if (status === 'failed') await steps.untilHeldBy(nomad, id, 0)
  await steps.noteOutcome(nomad, title, id)
}
