import { scenario } from '../../harness/scenario.ts'

const NOBODY = '00000000-0000-4000-8000-00000000dead'
const state = ({ Drain, DrainStrategy, LastDrain, SchedulingEligibility, Events }: any) => ({
  ...{ Drain, DrainStrategy, LastDrain, SchedulingEligibility },
  Events: Events.filter(({ Subsystem }: any) => Subsystem !== 'Storage'),
})

export default scenario({ acl: true }, async (nomad) => {
  const [{ ID }] = await nomad.call('GET /v1/nodes')
  const put = (action: string, body: unknown, id = ID) =>
    nomad.step(`${action} ${JSON.stringify(body)}`, `PUT /v1/node/${id}/${action}`, { body })

  for (const body of [undefined, {}, { Eligibility: 1 }, { Eligibility: 'ineligible', NodeID: NOBODY }]) {
    await put('eligibility', body)
  }
  for (const Eligibility of ['eligible', 'ineligible', 'ineligible', 'eligible'])
    await put('eligibility', { Eligibility })
  await nomad.step('after changes of eligibility', `GET /v1/node/${ID}`, { pick: state })

  for (const id of [NOBODY, 'x']) {
    await put('eligibility', { Eligibility: 'x' }, id)
    await put('eligibility', { Eligibility: 'eligible' }, id)
    await put('drain', {}, id)
    await put('purge', undefined, id)
  }

  for (const body of [undefined, { DrainSpec: 1 }, { DrainSpec: { Deadline: '1h' } }, { NodeID: NOBODY }]) {
    await put('drain', body)
  }
  await put('drain', { DrainSpec: { Deadline: 1e12, IgnoreSystemJobs: true }, Meta: { message: 'repairs' } })
  await nomad.until('the drain to end', async () => !(await nomad.call(`GET /v1/node/${ID}`)).Drain)
  await nomad.step('after a drain', `GET /v1/node/${ID}`, { pick: state })
  await put('drain', { MarkEligible: true })
  await nomad.step('after ending it', `GET /v1/node/${ID}`, { pick: state })

  await nomad.step('collect garbage', 'PUT /v1/system/gc')
  await nomad.step('collect garbage by GET', 'GET /v1/system/gc')
  await nomad.step('reconcile summaries', 'PUT /v1/system/reconcile/summaries')
  await put('purge', undefined)
})
