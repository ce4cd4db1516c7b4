import { hostVolumeBody } from '../../../support/host-volumes.ts'
import { scenario } from '../../harness/scenario.ts'
import { nodeId } from '../claims/_claims.ts'
import { create, CREATE, noteOutcome, outcome, PATHS, purge, run, untilReported } from './_host-volumes.ts'

const STICKY = { Sticky: true }

export default scenario({ nodes: 2 }, async (nomad) => {
  const [one, two] = [await nodeId(nomad, 'node-1'), await nodeId(nomad, 'node-2')]
  const setEligible = (id: string, isEligible: boolean) =>
    nomad.call(`PUT /v1/node/${id}/eligibility`, { Eligibility: isEligible ? 'eligible' : 'ineligible' })
  const claims = (title: string, query = '') =>
    nomad.step(title, `GET /v1/volumes/claims?${query}`, { unordered: true })
  const place = async (fields?: Record<string, unknown>) =>
    [one, two].sort().indexOf((await nomad.call(CREATE, hostVolumeBody('spread', fields))).Volume.NodeID)

  await setEligible([one, two].sort()[0], false)
  nomad.note('a repeated create takes the nodes in order of ID, eligible or not', [await place(), await place()])
  await nomad.step('until none is left', CREATE, { body: hostVolumeBody('spread') })
  await setEligible([one, two].sort()[0], true)
  const Constraints = [{ LTarget: '${node.unique.name}', Operand: '=', RTarget: 'node-2' }]
  await nomad.step('by a constraint', CREATE, { body: hostVolumeBody('far', { Constraints }), ...PATHS })
  await nomad.step('a node beats it', CREATE, { body: hostVolumeBody('far', { Constraints, NodeID: one }), ...PATHS })

  const [near, far] = [await create(nomad, 'data', { NodeID: one }), await create(nomad, 'data', { NodeID: two })]
  nomad.name(near, 'data on node-1')
  nomad.name(far, 'data on node-2')
  const spare = await create(nomad, 'spare', { NodeID: two })
  await untilReported(nomad)

  await setEligible(two, false)
  await run(nomad, 'db', 'data', STICKY)
  let [allocation] = await noteOutcome(nomad, 'a sticky job', 'db')
  await claims('its claim')
  await setEligible(two, true)
  await nomad.call(`POST /v1/allocation/${allocation.ID}/stop`)
  ;[allocation] = await noteOutcome(nomad, 'its replacement follows the volume', 'db')
  await claims('the claim has a new ID')
  await setEligible(one, false)
  await nomad.call(`POST /v1/allocation/${allocation.ID}/stop`)
  await noteOutcome(nomad, 'or is blocked', 'db')
  const [claim] = await nomad.call('GET /v1/volumes/claims')
  for (const query of [
    'job_id=db',
    'job_id=d',
    'task_group=app&volume_name=data',
    'volume_name=x',
    'namespace=x',
    'namespace=*',
    'filter=JobID!=db',
    'claim_id=x',
  ]) {
    await claims(query, query)
  }
  nomad.note(
    'by the start of its ID',
    (await nomad.call(`GET /v1/volumes/claims?prefix=${claim.ID.slice(0, 3)}`)).length,
  )
  await nomad.step('delete the claim', `DELETE /v1/volumes/claim/${claim.ID}?namespace=other`)
  await nomad.pause(2000)
  await noteOutcome(nomad, 'which wakes nothing', 'db')
  await nomad.call('PUT /v1/job/db/evaluate')
  await noteOutcome(nomad, 'the next evaluation takes another', 'db')

  await setEligible(one, true)
  await setEligible(two, false)
  await run(nomad, 'db', 'data', { ...STICKY, count: 2 })
  await noteOutcome(nomad, 'one more is free to go anywhere', 'db')
  await claims('two claims')
  await nomad.call('DELETE /v1/job/db')
  await outcome(nomad, 'db')
  await claims('they outlive a stop')
  await run(nomad, 'db', 'data', { ...STICKY, count: 2 })
  const { running, filtered } = await outcome(nomad, 'db')
  nomad.note('with one of the two out of reach', [running.map(({ NodeID }) => NodeID), filtered])
  await nomad.call('DELETE /v1/job/db')
  await outcome(nomad, 'db')
  await nomad.step('a claim does not keep its volume', `DELETE /v1/volume/host/${near}`)
  await claims('and outlives it')
  await purge(nomad, 'db')
  await claims('but not a purge')

  await nomad.target.setNodeStatus('node-2', 'down')
  await nomad.until('node-2 to be down', async () => (await nomad.call(`GET /v1/node/${two}`)).Status === 'down', 120)
  await nomad.step('on a node that is down', `GET /v1/volume/host/${far}`, PATHS)
  await nomad.step('create there', CREATE, { body: hostVolumeBody('more', { NodeID: two }) })
  await nomad.step('be placed there', CREATE, { body: hostVolumeBody('more', { Constraints }) })
  await nomad.step('delete there', `DELETE /v1/volume/host/${far}`)
  await nomad.step('delete there by force', `DELETE /v1/volume/host/${spare}?force=true`)
  await nomad.step('its meta', `GET /v1/client/metadata?node_id=${two}`)
  await nomad.call(`PUT /v1/node/${two}/purge`)
  await nomad.step('update once it is purged', CREATE, { body: hostVolumeBody('data', { ID: far }) })
  await nomad.step('delete once it is purged', `DELETE /v1/volume/host/${far}`)
  await nomad.step('by force', `DELETE /v1/volume/host/${far}?force=true`)
})
