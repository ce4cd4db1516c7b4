// An unmount that fails frees the claim all the same. The node reports it, and goes on trying.
import { scenario, type Session } from '../../harness/scenario.ts'
import * as steps from './_claims.ts'

/** Each has a plugin of its own. In `mounted`, as with a real driver, the mount is still there after the failure. */
const FAILING = { mounted: 'NodeUnpublishVolume', empty: 'NodeUnpublishVolume', unstage: 'NodeUnstageVolume' }
const CODES = ['INTERNAL', 'NOT_FOUND', 'INVALID_ARGUMENT', 'FAILED_PRECONDITION', 'ALREADY_EXISTS', 'UNIMPLEMENTED']

/** Where the rig has a file in the folder, a real driver has a mount on it. */
const mask: [RegExp, string][] = [[/remove \S+(\/per-alloc\/\S+): .*/, 'remove …$1: <in use>']]

export default scenario({}, async (nomad) => {
  const plugins = Object.keys(FAILING)
  await Promise.all(plugins.map((id) => nomad.startPlugin(id, { sim: { mounts: id === 'mounted' } })))

  for (const code of CODES) {
    for (const [plugin, rpc] of Object.entries(FAILING)) {
      const id = `${plugin}-${code}`
      await steps.createVolumes(nomad, [id], { PluginID: plugin })
      await steps.run(nomad, id)
      await steps.reach(nomad, id, 'running')
      await nomad.target.setFaults([{ plugin, rpc, code, message: 'boom' }])
      await nomad.call(`DELETE /v1/job/${id}`)
      await steps.untilHeldBy(nomad, id, 0)
      const event = await nomad.until('its event', async () => (await unmountEvents(nomad, id))[0])
      nomad.note(id, { event, calls: [...new Set(steps.callsOn(nomad, id).map(({ rpc }) => rpc))] }, { mask })

      await nomad.target.setFaults([])
      if (!nomad.target.isReal) await nomad.call('POST /_mock/clock', { advance: '2s' })
      await nomad.until('a retry', async () => (await unmountEvents(nomad, id)).at(-1).success === 'true')
    }
  }
})

async function unmountEvents(nomad: Session, id: string): Promise<any[]> {
  const { Events } = await nomad.call(`GET /v1/node/${await steps.nodeId(nomad, 'node-1')}`)
  const isOurs = ({ Message, Details }: any) => Message === 'Unmount volume' && Details.volume_id === id
  return Events.filter(isOurs).map(({ Details }: any) => Details)
}
