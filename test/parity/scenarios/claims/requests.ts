import { scenario } from '../../harness/scenario.ts'
import * as steps from './_claims.ts'

const UNKNOWN = '00000000-1111-1111-1111-111111111111'

export default scenario({}, async (nomad) => {
  const [{ ID: allocation, EvalID: evaluation }] = await nomad.call('GET /v1/allocations')
  await steps.createVolumes(nomad, ['db'])
  const refusals = [
    'GET /v1/allocation/x',
    'GET /v1/allocation/',
    `GET /v1/allocation/${UNKNOWN}`,
    `GET /v1/allocation/${allocation}/x`,
    `GET /v1/allocation/${allocation}/stop/x`,
    `GET /v1/allocation/${allocation}/stop`,
    `PUT /v1/allocation/${allocation}`,
    `DELETE /v1/allocation/${allocation}/stop`,
    'PUT /v1/allocation/x/stop',
    `PUT /v1/allocation/${UNKNOWN}/stop`,
    `PUT /v1/allocation/${UNKNOWN}/stop?reschedule=x`,
    `PUT /v1/allocation/${allocation}/stop?no_shutdown_delay=x`,
    'PUT /v1/allocations',
    'GET /v1/allocations?resources=x',
    'GET /v1/allocations?task_states=x',
    'GET /v1/allocations?namespace=other',
    'GET /v1/evaluation/x',
    'GET /v1/evaluation/',
    `GET /v1/evaluation/${UNKNOWN}`,
    `GET /v1/evaluation/${UNKNOWN}/allocations`,
    'GET /v1/evaluation/x/allocations',
    `GET /v1/evaluation/${evaluation}/x`,
    `PUT /v1/evaluation/${evaluation}`,
    'PUT /v1/evaluations',
    'GET /v1/evaluations?status=blocked&filter=JobID==x',
    'GET /v1/evaluations?job=other',
    'GET /v1/evaluations/count?filter=TriggeredBy==`job-register`',
    'GET /v1/evaluations/count?namespace=other',
    'GET /v1/plugins',
    'GET /v1/plugins?type=x',
    'GET /v1/plugins?type=',
    'GET /v1/plugins?type=csi&prefix=s',
    'GET /v1/plugins?type=csi&prefix=x',
    'PUT /v1/plugins?type=csi',
    'GET /v1/plugin/csi/',
    'GET /v1/plugin/csi/x',
    'DELETE /v1/plugin/csi/sim',
    'PUT /v1/plugin/csi/sim',
    'DELETE /v1/volume/csi/db/detach',
    'DELETE /v1/volume/csi/x/detach?node=y',
    'GET /v1/volume/csi/db/detach?node=y',
  ]
  for (const request of refusals) await nomad.step(request.replace(allocation, 'ID').replace(evaluation, 'ID'), request)

  await nomad.step('a plugin with more path', 'GET /v1/plugin/csi/sim/x/y', { pick: ({ ID }) => ID })
  await nomad.step('the namespace does not matter', `GET /v1/allocation/${allocation}?namespace=x`, {
    pick: ({ ID }) => ID,
  })
  await nomad.step('with resources and without tasks', 'GET /v1/allocations?resources=true&task_states=false', {
    pick: (stubs) => stubs.map(steps.withoutDeployment),
  })
  await nomad.step('nothing related', `GET /v1/evaluation/${evaluation}?related=true`, {
    pick: steps.withoutDeployment,
  })
  await nomad.step('detach', `DELETE /v1/volume/csi/db/detach?node=${await steps.nodeId(nomad, 'node-1')}`, {
    differs: { because: 'detach works', status: 200, text: '' },
  })
})
