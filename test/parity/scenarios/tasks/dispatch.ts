import { scenario, type StepOptions } from '../../harness/scenario.ts'
import { evaluated, idleJob, register } from '../jobs/_jobs.ts'
import { jobOf, settled, start, tokenWith } from './_tasks.ts'

const mask: StepOptions['mask'] = [[/\d{10}-[\da-f]{8}/g, '<seconds>-<hex>']]
const Meta = { volume: 'db' }

export default scenario({ acl: true }, async (nomad) => {
  const dispatch = (title: string, body: unknown, path = 'backup/dispatch', token?: string) =>
    nomad.step(title, `PUT /v1/job/${path}`, { body, mask, ...(token && { token }) })
  const noteChildren = (title: string, id = 'backup') =>
    nomad.step(title, `GET /v1/job/${id}/summary`, { pick: ({ Children }) => Children })
  const template = (id: string, ParameterizedJob: object, job = {}) =>
    idleJob(id, { job: { Type: 'batch', ParameterizedJob, ...job } })

  await nomad.step('an unknown rule for the payload', 'PUT /v1/jobs', { body: template('bad', { Payload: 'x' }) })
  await nomad.step('a key that is both required and optional', 'PUT /v1/jobs', {
    body: template('bad', { MetaRequired: ['a', 'b'], MetaOptional: ['a'] }),
  })
  for (const File of ['../../input', '../../../input']) {
    const body = idleJob('bad', { task: { DispatchPayload: { File } } })
    await nomad.step(`the payload goes to ${File}`, 'PUT /v1/validate/job', { body })
  }

  const ParameterizedJob = { MetaRequired: ['volume'], MetaOptional: ['keep'] }
  await start(nomad, 'backup', {
    tasks: [{ exit: [0, 0] }],
    job: { ParameterizedJob, Meta: { keep: '7', team: 'data' } },
  })
  const { json: first } = await dispatch(
    'dispatch',
    { Meta, Payload: 'aGk=', Priority: 70 },
    'backup/dispatch?idempotency_token=k',
  )
  const child = first.DispatchedJobID
  await settled(nomad, child, ['complete'])
  nomad.note('the child', await nomad.call(`GET /v1/job/${child}`), { mask })
  await nomad.step('the parent and the child', 'GET /v1/jobs?prefix=backup', { mask })
  const { TriggeredBy, Priority, Type } = await nomad.call(`GET /v1/evaluation/${first.EvalID}`)
  nomad.note('its evaluation', { TriggeredBy, Priority, Type })
  const repeated = await dispatch('the same token again', { Meta }, 'backup/dispatch?idempotency_token=k')
  nomad.note('gives the same child', repeated.json.DispatchedJobID === child)
  await dispatch('the token in the body', { Meta, IdempotencyToken: 'k' })
  nomad.note('the child cannot be dispatched', (await nomad.send(`PUT /v1/job/${child}/dispatch`, { body: {} })).text, {
    mask,
  })
  const { Payload: _, ...readBack } = await nomad.call(`GET /v1/job/${child}`)
  await nomad.step('nor registered', 'PUT /v1/jobs', { body: { Job: readBack } })

  await dispatch('no body', undefined)
  await dispatch('another ID', { Meta, JobID: 'other' })
  await dispatch('without a required key', {})
  await dispatch('with an unknown key', { Meta: { colour: 'red' } })
  await dispatch('a priority too high', { Meta, Priority: 101 })
  await dispatch('a payload too large', { Meta, Payload: Buffer.alloc(16385).toString('base64') })
  for (const Payload of ['!!', 'aGk', 'aGk=x', 'aGVsb!8=', 'a=k=', 5])
    await dispatch(`the payload ${Payload}`, { Meta, Payload })
  await dispatch('an unknown job', {}, 'nope/dispatch')
  await nomad.step('by GET', 'GET /v1/job/backup/dispatch')

  await register(nomad, template('needy', { Payload: 'required' }))
  await register(nomad, template('frugal', { Payload: 'forbidden' }))
  await dispatch('without a required payload', {}, 'needy/dispatch')
  await dispatch('with a forbidden payload', { Payload: 'aGk=' }, 'frugal/dispatch')
  const { json: raw } = await nomad.step('the body as the payload', 'PUT /v1/job/needy/dispatch/payload', {
    raw: 'hello',
    mask,
  })
  nomad.note('is stored', (await nomad.call(`GET /v1/job/${raw.DispatchedJobID}`)).Payload)
  await dispatch('with a prefix', { IdPrefixTemplate: 'nightly', Payload: [1, 2] }, 'needy/dispatch')
  await noteChildren('children that find no node are pending', 'needy')
  await evaluated(nomad, (await nomad.call(`DELETE /v1/job/${raw.DispatchedJobID}?purge=true`)).EvalID)
  await noteChildren('one that is purged counts as dead', 'needy')
  await nomad.call('DELETE /v1/job/backup')
  await dispatch('a stopped job', { Meta })
  await noteChildren('which keeps its counts')

  await register(nomad, jobOf('plain', { job: { Datacenters: ['nowhere'] } }))
  for (const capability of ['dispatch-job', 'submit-job', 'force-periodic-job', 'read-job']) {
    const token = await tokenWith(nomad, capability)
    await dispatch(`dispatch with ${capability}`, {}, 'plain/dispatch', token)
    await dispatch(`force a launch with ${capability}`, undefined, 'plain/periodic/force', token)
  }

  for (const id of ['a/b', 'a/summary', 'a//b', 'a/']) await register(nomad, idleJob(id))
  for (const path of [
    'a/b',
    'a%2Fb',
    'a/b/summary',
    'a%2Fb%2Fsummary',
    'a%2Fsummary',
    'a/summary/summary',
    'a%2F%2Fb',
    'a/',
    'a/b/',
  ]) {
    await nomad.step(`the path ${path}`, `GET /v1/job/${path}`, { pick: ({ ID, JobID }) => ({ ID, JobID }) })
  }
  await nomad.step('register by such a path', 'PUT /v1/job/a/c', { body: idleJob('a/c') })
  await nomad.step('stop by such a path', 'DELETE /v1/job/a/c')
})
