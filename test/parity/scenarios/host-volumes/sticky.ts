// A sticky group with a volume on each of two nodes, as it shrinks, grows, is updated and is drained.
import { hostJob } from '../../../support/host-volumes.ts'
import { scenario } from '../../harness/scenario.ts'
import { nodeId } from '../claims/_claims.ts'
import { create, noteOutcome, outcome, purge, untilReported } from './_host-volumes.ts'

export default scenario({ nodes: 2 }, async (nomad) => {
  const [one, two] = [await nodeId(nomad, 'node-1'), await nodeId(nomad, 'node-2')]
  nomad.name(await create(nomad, 'data', { NodeID: one }), 'data on node-1')
  nomad.name(await create(nomad, 'data', { NodeID: two }), 'data on node-2')
  await untilReported(nomad)

  const setEligible = (id: string, isEligible: boolean) =>
    nomad.call(`PUT /v1/node/${id}/eligibility`, { Eligibility: isEligible ? 'eligible' : 'ineligible' })
  const jobOf = (count: number, fields?: object, request?: object) => ({
    Job: { ...hostJob('db', 'data', { Sticky: true, count, ...request }).Job, ...fields },
  })
  const plan = (title: string, body: object) =>
    nomad.step(title, 'PUT /v1/job/db/plan', {
      body,
      pick: ({ FailedTGAllocs, Annotations }) => [FailedTGAllocs?.app.ConstraintFiltered, Annotations.DesiredTGUpdates],
    })
  async function note(title: string) {
    await nomad.pause(1500)
    await noteOutcome(nomad, title, 'db')
    const allocations: any[] = await nomad.call('GET /v1/job/db/allocations')
    const claims = (await nomad.call('GET /v1/volumes/claims')).map(({ VolumeID, AllocID }: any) => {
      const { Name, ClientStatus, NodeID } = allocations.find(({ ID }) => ID === AllocID)
      return { VolumeID, Name, ClientStatus, isFirst: NodeID === one }
    })
    nomad.note(
      'its claims',
      claims.sort((a: any, b: any) => b.isFirst - a.isFirst),
    )
  }
  async function run(title: string, ...job: Parameters<typeof jobOf>) {
    await nomad.call('PUT /v1/jobs', jobOf(...job))
    await note(title)
  }

  await setEligible(two, false)
  await run('one allocation', 1)
  await setEligible(two, true)
  await setEligible(one, false)
  await run('a second, on the other node', 2)
  await setEligible(one, true)
  await run('it shrinks', 1)
  await plan('a change in place, while the other claim is open', jobOf(1, { Priority: 60 }))
  await setEligible(two, false)
  await plan('the same, with that node out of reach', jobOf(1, { Priority: 60 }))
  await plan('a new version then', jobOf(1, { Meta: { version: '2' } }))
  await plan('growing then', jobOf(2))
  await setEligible(two, true)
  await plan('growing with both in reach', jobOf(2))
  await purge(nomad, 'db')

  await setEligible(two, false)
  await run('afresh', 1)
  await setEligible(two, true)
  await run('a new version stays on its volume', 1, { Meta: { version: '2' } })
  const elsewhere = [{ LTarget: '${node.unique.name}', Operand: '=', RTarget: 'node-2' }]
  await plan('a constraint that rules its node out', jobOf(1, { Meta: { version: '2' }, Constraints: elsewhere }))
  await nomad.call(`PUT /v1/node/${one}/drain`, { DrainSpec: { Deadline: -1, IgnoreSystemJobs: true } })
  await nomad.until('the drain', async () => (await outcome(nomad, 'db')).running.every(({ NodeID }) => NodeID !== one))
  await note('its node is drained')
  await nomad.until('the drain to end', async () => !(await nomad.call(`GET /v1/node/${one}`)).Drain)
  await setEligible(one, true)
  await noteOutcome(nomad, 'and takes allocations again', 'db', 1)
})
