import { claimJob } from '../../../support/jobs.ts'
import { scenario } from '../../harness/scenario.ts'
import * as steps from './_claims.ts'

const { MACHINE_FACTS, withoutDeployment } = steps

export default scenario({ nodes: 2, quirks: ['unpublish-without-secrets'] }, async (nomad) => {
  const mountOptions = { FSType: 'xfs', MountFlags: ['noatime'] }
  await steps.createVolumes(nomad, ['db'], { Secrets: { token: 'abc' }, MountOptions: mountOptions })
  const wholeAllocation = {
    ...MACHINE_FACTS,
    hostFacts: [...MACHINE_FACTS.hostFacts, 'SigningKeyID'],
    pick: withoutDeployment,
  }
  const stubs = { pick: (list: any[]) => steps.inOrder(list).map(withoutDeployment) }
  const [node1, node2] = [await steps.nodeId(nomad, 'node-1'), await steps.nodeId(nomad, 'node-2')]

  const { EvalID } = await nomad.call('PUT /v1/jobs', claimJob('first', 'db', { node: 'node-1' }))
  const [first] = await steps.reach(nomad, 'first', 'running')
  await nomad.step('the evaluation', `GET /v1/evaluation/${EvalID}`)
  await nomad.step('its allocations', `GET /v1/evaluation/${EvalID}/allocations`, stubs)
  await nomad.step('the running allocation', `GET /v1/allocation/${first.ID}`, wholeAllocation)
  await nomad.step('the claimed volume', 'GET /v1/volume/csi/db', {
    pick: (volume) => ({ ...volume, Allocations: volume.Allocations.map(withoutDeployment) }),
  })
  await nomad.step('its stub', 'GET /v1/volumes?type=csi')
  await nomad.step('the volumes on its node', `GET /v1/volumes?type=csi&node_id=${node1}`)
  await nomad.step('and on the other', `GET /v1/volumes?type=csi&node_id=${node2}`)
  await nomad.step('deregister', 'DELETE /v1/volume/csi/db')
  await nomad.step('deregister by force', 'DELETE /v1/volume/csi/db?force=true')

  const second = await steps.run(nomad, 'second', {
    node: 'node-2',
    Source: 'db',
    MountOptions: { MountFlags: ['ro'] },
  })
  await steps.reach(nomad, 'second')
  const { json } = await nomad.step(
    'a failed placement',
    `GET /v1/evaluation/${second.EvalID}?related=true`,
    MACHINE_FACTS,
  )
  await nomad.step('the blocked evaluation', `GET /v1/evaluation/${json.BlockedEval}`, MACHINE_FACTS)
  await nomad.step('by status', 'GET /v1/evaluations?status=blocked', MACHINE_FACTS)
  await steps.noteJob(nomad, 'the blocked job', 'second')

  await nomad.call('DELETE /v1/job/first')
  await steps.reach(nomad, 'second', 'running')
  await steps.reach(nomad, 'first', 'complete')
  await nomad.step('the stopped allocation', `GET /v1/allocation/${first.ID}`, wholeAllocation)
  await nomad.step('the evaluation that was blocked', `GET /v1/evaluation/${json.BlockedEval}?related=true`)
  await steps.noteJob(nomad, 'the stopped job', 'first')
  await steps.noteJob(nomad, 'the job that took over', 'second')
  await steps.noteVolume(nomad, 'the volume, handed over', 'db')

  await nomad.call('DELETE /v1/job/second?purge=true')
  await steps.untilHeldBy(nomad, 'db', 0)
  await steps.noteVolume(nomad, 'the volume after a purge', 'db')
  await nomad.step('evaluations outlive the purge', 'GET /v1/evaluations?job=second', MACHINE_FACTS)
  // After a purge, Nomad's server and its node may each make the last three.
  nomad.note('the CSI calls', steps.callsOn(nomad, 'db').slice(0, 12))

  await nomad.call('PUT /v1/system/gc')
  await nomad.until('collection', async () => (await nomad.call('GET /v1/evaluations?job=second')).length === 0)
  await nomad.step('a collected job', 'GET /v1/job/first')
  await nomad.step('a collected allocation', `GET /v1/allocation/${first.ID}`)
  await nomad.step('a collected evaluation', `GET /v1/evaluation/${EvalID}`)
})
