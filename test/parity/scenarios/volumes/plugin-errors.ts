// Every gRPC code from every controller call. Each code has two plugins, because some calls must succeed to reach others.
import { GRPC_CODE_NAMES } from '../../../../src/domain/plugins/grpc.ts'
import { scenario, type Session } from '../../harness/scenario.ts'
import { volumeSteps } from './_requests.ts'

/** Each plugin is a process, and the node must have room for them all. */
const CODES_AT_ONCE = 4

const AFTER_CREATION = [
  'ValidateVolumeCapabilities',
  'ControllerExpandVolume',
  'DeleteVolume',
  'ListVolumes',
  'CreateSnapshot',
  'DeleteSnapshot',
  'ListSnapshots',
]

const failing = (code: string, rpcs: string[]) => ({
  type: 'controller' as const,
  sim: { fail: Object.fromEntries(rpcs.map((rpc) => [rpc, { code, message: `no "${rpc}" 100%` }])) },
})

export default scenario({}, async (nomad) => {
  for (let first = 0; first < GRPC_CODE_NAMES.length; first += CODES_AT_ONCE) {
    const codes = GRPC_CODE_NAMES.slice(first, first + CODES_AT_ONCE)
    const plugins = codes.flatMap((code) => [
      { id: `${code}-1`, ...failing(code, ['CreateVolume']) },
      { id: `${code}-2`, ...failing(code, AFTER_CREATION) },
    ])
    await Promise.all(plugins.map((plugin) => nomad.startPlugin(plugin.id, plugin)))
    for (const code of codes) await failEveryCall(nomad, code)
    await Promise.all(plugins.map((plugin) => nomad.stopPlugin(plugin.id, plugin)))
  }
})

async function failEveryCall(nomad: Session, code: string) {
  const { given, create, register } = volumeSteps(nomad)
  await create(code, 'new', { PluginID: `${code}-1`, Name: 'a "name"' })
  await create(`${code} for a clone`, 'new', { PluginID: `${code}-1`, CloneID: 'source' })

  const PluginID = `${code}-2`
  await given('create', code, { PluginID, RequestedCapacityMin: 1000 })
  await register(code, 'new', { PluginID, ExternalID: 'ext' })
  await register(`${code} on growth`, code, { PluginID, RequestedCapacityMin: 2000 })
  await create(`${code} on growth`, code, { PluginID, RequestedCapacityMin: 2000 })
  await nomad.step(`list the storage: ${code}`, `GET /v1/volumes/external?plugin_id=${PluginID}&next_token=t`)
  await nomad.step(`snapshot: ${code}`, 'PUT /v1/volumes/snapshot', {
    body: { Snapshots: [{ SourceVolumeID: code, Name: 'nightly' }] },
  })
  await nomad.step(`list snapshots: ${code}`, `GET /v1/volumes/snapshot?plugin_id=${PluginID}`)
  await nomad.step(`delete a snapshot: ${code}`, `DELETE /v1/volumes/snapshot?plugin_id=${PluginID}&snapshot_id=s`)
  await nomad.step(`delete: ${code}`, `DELETE /v1/volume/csi/${code}/delete`)
}
