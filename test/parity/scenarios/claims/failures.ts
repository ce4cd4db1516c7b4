import { volumeBody } from '../../../support/volumes.ts'
import { scenario } from '../../harness/scenario.ts'
import * as steps from './_claims.ts'

const failing = (rpc: string, code = 'INTERNAL') => ({ sim: { fail: { [rpc]: { code, message: 'boom' } } } })

const PUBLISH_FAILURES = ['ControllerPublishVolume', 'NodeStageVolume', 'NodePublishVolume'].flatMap((rpc) =>
  ['INTERNAL', 'ALREADY_EXISTS', 'NOT_FOUND'].map((code) => ({
    id: `${rpc}-${code}`.replace(/[a-z]/g, ''),
    rpc,
    code,
  })),
)

export default scenario({ quirks: ['detach-unknown-allocation'] }, async (nomad) => {
  const plugins = {
    ...Object.fromEntries(PUBLISH_FAILURES.map(({ id, rpc, code }) => [id, failing(rpc, code)])),
    busy: failing('ControllerPublishVolume', 'FAILED_PRECONDITION'),
    unmount: failing('NodeUnpublishVolume'),
    expand: failing('NodeExpandVolume', 'FAILED_PRECONDITION'),
    stuck: failing('ControllerUnpublishVolume'),
  }
  // A few at a time, or on a small machine some miss their health timeout.
  for (const waiting = Object.entries(plugins); waiting.length > 0;) {
    await Promise.all(waiting.splice(0, 4).map(([id, options]) => nomad.startPlugin(id, options)))
  }
  const MountOptions = { FSType: 'ext4' }
  for (const id of Object.keys(plugins)) {
    await steps.createVolumes(nomad, [id], { PluginID: id, MountOptions })
    await steps.run(nomad, id, {}, steps.neverRescheduled)
  }

  for (const { id, rpc, code } of PUBLISH_FAILURES) {
    await steps.reach(nomad, id, 'failed')
    await steps.untilHeldBy(nomad, id, 0)
    await steps.noteOutcome(nomad, `${rpc} fails with ${code}`, id)
    steps.noteCallNames(nomad, 'its calls', id)
  }
  const [{ id: first }] = PUBLISH_FAILURES
  await steps.noteJob(nomad, 'a job that is not rescheduled', first)
  await steps.run(nomad, 'retried', { Source: first })
  const [{ ID }] = await steps.reach(nomad, 'retried', 'failed')
  await nomad.pause(2000)
  await steps.noteJob(nomad, 'and one that will be', 'retried')
  await nomad.step('a failed allocation', `GET /v1/allocation/${ID}`, {
    pick: (allocation) => [Object.keys(steps.withoutDeployment(allocation)), allocation.TaskStates],
  })
  await nomad.call('DELETE /v1/job/retried')
  await steps.reach(nomad, 'retried', 'failed')
  await steps.noteJob(nomad, 'unless it is stopped first', 'retried')

  await steps.noteOutcome(nomad, 'a volume that is published elsewhere is waited for', 'busy')
  await steps.noteVolume(nomad, 'with its claim held', 'busy')

  await steps.reach(nomad, 'expand', 'running')
  const grown = volumeBody('expand', { PluginID: 'expand', MountOptions, RequestedCapacityMin: 5e9 })
  await nomad.step('a node cannot grow it', 'PUT /v1/volume/csi/expand/create', { body: grown })
  await nomad.step('on register', 'PUT /v1/volume/csi/expand', { body: grown })

  for (const id of ['unmount', 'stuck']) {
    await steps.reach(nomad, id, 'running')
    await nomad.call(`DELETE /v1/job/${id}`)
    await steps.reach(nomad, id, 'complete')
  }
  await steps.untilHeldBy(nomad, 'unmount', 0)
  steps.noteCallNames(nomad, 'a failed NodeUnpublishVolume is passed over', 'unmount')
  await steps.noteVolume(nomad, 'a failed ControllerUnpublishVolume leaves the claim', 'stuck')
  await steps.run(nomad, 'next', { Source: 'stuck' })
  await steps.reach(nomad, 'next')
  await steps.noteOutcome(nomad, 'which keeps writers out', 'next')
  await nomad.step('and deregistration', 'DELETE /v1/volume/csi/stuck')
  await nomad.step('detach', `DELETE /v1/volume/csi/stuck/detach?node=${await steps.nodeId(nomad, 'node-1')}`)
  await nomad.call('PUT /v1/system/gc')
  await nomad.until('collection', async () => (await nomad.send('GET /v1/job/stuck')).status === 404)
  await steps.noteVolume(nomad, 'system gc takes only the allocation while the call still fails', 'stuck')
  await steps.run(nomad, 'last', { Source: 'stuck' })
  await steps.reach(nomad, 'last')
  await steps.noteOutcome(nomad, 'writers are told so', 'last')
  await nomad.step('force clears it', 'DELETE /v1/volume/csi/stuck?force=true')
})
