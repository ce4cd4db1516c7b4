// Every gRPC code on every call that a claim makes. Each call has a plugin of its own, so that they fail side by side.
import { GRPC_CODE_NAMES } from '../../../../src/domain/plugins/grpc.ts'
import { volumeBody } from '../../../support/volumes.ts'
import { scenario, type Session } from '../../harness/scenario.ts'
import * as steps from './_claims.ts'

const PLUGINS = {
  attach: 'ControllerPublishVolume',
  stage: 'NodeStageVolume',
  publish: 'NodePublishVolume',
  expand: 'NodeExpandVolume',
  unpublish: 'NodeUnpublishVolume',
  unstage: 'NodeUnstageVolume',
  detach: 'ControllerUnpublishVolume',
}

/** Nomad grows a claimed volume only if it has some. */
const MountOptions = { FSType: 'ext4' }

/** How long Nomad gets to do what it will, since with some codes it goes on trying for minutes. */
const PATIENCE_MS = 5000

export default scenario({}, async (nomad) => {
  const plugins = Object.keys(PLUGINS)
  await Promise.all(plugins.map((id) => nomad.startPlugin(id)))

  for (const code of GRPC_CODE_NAMES) {
    const idOf = (plugin: string) => `${plugin}-${code}`
    const mounted = ['expand', 'unpublish', 'unstage', 'detach'].map(idOf)
    await nomad.target.setFaults(
      Object.entries(PLUGINS).map(([plugin, rpc]) => ({ plugin, rpc, code, message: 'boom' })),
    )
    for (const PluginID of plugins) {
      await steps.createVolumes(nomad, [idOf(PluginID)], { PluginID, MountOptions })
      await steps.run(nomad, idOf(PluginID), {}, steps.neverRescheduled)
    }
    for (const id of mounted) await steps.reach(nomad, id, 'running')

    await nomad.step(`${code} on expand`, `PUT /v1/volume/csi/${idOf('expand')}/create`, {
      body: volumeBody(idOf('expand'), { PluginID: 'expand', MountOptions, RequestedCapacityMin: 5e9 }),
      pick: ({ Volumes }) => Volumes[0].Capacity,
    })
    for (const id of mounted) await nomad.call(`DELETE /v1/job/${id}`)
    await nomad.pause(PATIENCE_MS)
    for (const plugin of plugins.filter((id) => id !== 'expand')) await noteFate(nomad, idOf(plugin))
  }
})

async function noteFate(nomad: Session, id: string) {
  const [{ ClientStatus, TaskStates }] = await nomad.call(`GET /v1/job/${id}/allocations`)
  const { WriteAllocs } = await nomad.call(`GET /v1/volume/csi/${id}`)
  nomad.note(id, {
    status: ClientStatus,
    failure: TaskStates?.sleep.Events.find(({ Type }: any) => Type === 'Setup Failure')?.DisplayMessage,
    claims: Object.keys(WriteAllocs).length,
    calls: [...new Set(steps.callsOn(nomad, id).map(({ rpc }) => rpc))],
  })
}
