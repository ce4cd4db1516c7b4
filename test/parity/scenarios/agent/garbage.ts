// What `system gc` leaves alone, though none of it runs.
import { scenario } from '../../harness/scenario.ts'
import { NOWHERE, storyOf } from '../deployments/_deployments.ts'
import { SECOND } from '../jobs/_jobs.ts'
import { addExitRule, jobOf, letPass, restarts } from '../tasks/_tasks.ts'

const limited = (Attempts: number, delay: number, interval: number) => ({
  Attempts,
  Delay: delay * SECOND,
  Interval: interval * SECOND,
  DelayFunction: 'constant',
  Unlimited: false,
})

/** Each with the number of allocations that will have failed. */
const POLICIES: Record<string, [object, number]> = {
  never: [{ Attempts: 0, Unlimited: false }, 1],
  unlimited: [{ Delay: 3600 * SECOND, DelayFunction: 'constant', Unlimited: true }, 1],
  later: [limited(1, 3600, 7200), 1],
  spent: [limited(1, 5, 3600), 2],
  'long-spent': [limited(1, 5, 15), 2],
}

export default scenario({ acl: true }, async (nomad) => {
  const token = await nomad.call('PUT /v1/acl/token', { Type: 'client', Policies: ['any'], ExpirationTTL: '1h' })
  await storyOf(nomad, 'nowhere').run('nothing is placed', { job: NOWHERE })
  await storyOf(nomad, 'none').run('a count of zero', { count: 0 })

  const failing = Object.entries(POLICIES).flatMap(([name, [ReschedulePolicy, failures]]) =>
    ['alone', 'beside-another'].map((how) => ({ id: `${name}-${how}`, ReschedulePolicy, failures })),
  )
  const failedOf = async (id: string): Promise<any[]> =>
    (await nomad.call(`GET /v1/job/${id}/allocations`)).filter(({ ClientStatus }: any) => ClientStatus === 'failed')
  for (const { id, ReschedulePolicy } of failing) {
    await addExitRule(nomad, { job: id, task: 'main', after: '0s', code: 1 })
    const { Job } = jobOf(id, {
      type: 'service',
      tasks: [{ exit: [0, 1] }],
      group: { ...restarts(0), ReschedulePolicy },
    })
    const [other] = jobOf(id, { type: 'service', tasks: [{ name: 'other' }] }).Job.TaskGroups
    if (!id.endsWith('alone')) Job.TaskGroups.push({ ...other, Name: 'other' })
    await nomad.call('PUT /v1/jobs', { Job })
  }
  await letPass(nomad, 6)
  for (const { id, failures } of failing) await nomad.until(id, async () => (await failedOf(id)).length === failures)
  await letPass(nomad, 20)
  await nomad.pause(20_000)

  await nomad.call('PUT /v1/system/gc')
  await nomad.pause(5000)
  const status = { pick: ({ Status }: any) => Status }
  await nomad.step('a token that has yet to expire', `GET /v1/acl/token/${token.AccessorID}`, {
    pick: ({ ExpirationTTL }) => ExpirationTTL,
  })
  await nomad.step('a deployment with no allocation', 'GET /v1/job/nowhere/deployment', status)
  await nomad.step('a service with a count of zero', 'GET /v1/job/none', status)
  for (const { id } of failing) {
    const { Status } = await nomad.call(`GET /v1/job/${id}`)
    nomad.note(id, { Status, failed: (await failedOf(id)).map(({ DesiredStatus }) => DesiredStatus) })
  }
})
