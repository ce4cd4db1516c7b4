// Scale, revert and stable.
import { scenario } from '../../harness/scenario.ts'
import { createVolumes } from '../claims/_claims.ts'
import { idleJob, register } from '../jobs/_jobs.ts'
import { MANUAL, releaseOf, storyOf } from './_deployments.ts'

const Target = { Group: 'g' }

export default scenario({}, async (nomad) => {
  const put = (title: string, path: string, body?: object) => nomad.step(title, `PUT /v1/job/${path}`, { body })
  const noteVersions = (title: string, id: string) =>
    nomad.step(title, `GET /v1/job/${id}/versions`, {
      pick: ({ Versions }) => Versions.map(({ Version, Stable }: any) => [Version, Stable]),
    })

  const web = storyOf(nomad, 'web')
  const Submission = { Source: 'job "web" {}', Format: 'hcl2' }
  await web.run('a first version', {
    ...releaseOf('web', { group: { Scaling: { Min: 1, Max: 3 } } }),
    Submission,
  } as any)
  await nomad.step('no events yet', 'GET /v1/job/web/scale')
  await put('scale', 'web/scale', { Target, Count: 2, Message: 'busy', Meta: { load: 'high' } })
  await web.note('scaled')
  await put('only an event', 'web/scale', { Target, Message: 'no metrics', Error: true })
  await nomad.step('the events', 'GET /v1/job/web/scale')
  await put('revert', 'web/revert', { JobID: 'web', JobVersion: 0, EnforcePriorVersion: 1 })
  await web.note('reverted')
  for (const version of [1, 2]) await nomad.step('its source', `GET /v1/job/web/submission?version=${version}`)
  await put('revert to the same specification', 'web/revert', { JobID: 'web', JobVersion: 0 })
  await web.note('nothing changes')

  for (const body of [
    { Count: 1 },
    { Target: { Group: 'x' }, Count: 1 },
    { Target: { ...Target, Job: 'x' }, Count: 1 },
    { Target: { ...Target, Namespace: 'x' }, Count: 1 },
    { Target, Count: -1 },
    { Target, Count: 1, Error: true },
    { Target, Count: 0 },
    { Target, Count: 4, PolicyOverride: true },
    { Target, Count: 1, JobModifyIndex: 1 },
    undefined,
  ]) {
    await put('a bad scaling', 'web/scale', body)
  }
  await put('scale a missing job', 'none/scale', { Target, Count: 1 })
  await nomad.step('read a missing job', 'GET /v1/job/none/scale')
  for (const action of ['revert', 'stable']) {
    for (const body of [undefined, {}, { JobID: 'x' }, { JobID: 'web', JobVersion: 9 }]) {
      await put(`a bad ${action}`, `web/${action}`, body)
    }
    await put(`${action} of a missing job`, `none/${action}`, { JobID: 'none' })
    await nomad.step('a wrong method', `GET /v1/job/web/${action}`)
  }
  await put('revert to the current version', 'web/revert', { JobID: 'web', JobVersion: 2 })
  await put('from another version', 'web/revert', { JobID: 'web', JobVersion: 1, EnforcePriorVersion: 0 })

  await put('unstable', 'web/stable', { JobID: 'web', JobVersion: 2 })
  await put('an old version, as it is', 'web/stable', { JobID: 'web', JobVersion: 1, Stable: true })
  await web.note('the current version stays')
  await put('an old version, changed', 'web/stable', { JobID: 'web', JobVersion: 1 })
  await web.note('it is the current job')
  await noteVersions('the versions', 'web')
  await put('evaluate', 'web/evaluate')
  await web.note('and is rolled out')

  await createVolumes(nomad, ['db'])
  const db = storyOf(nomad, 'db')
  await db.run('on a single-writer volume', { volume: 'db' })
  await put('scaling does not validate', 'db/scale', { Target, Count: 2 })
  await db.note('the second allocation waits')
  await put('while a deployment is under way', 'db/scale', { Target, Count: 1 })

  const old = storyOf(nomad, 'old')
  await old.run('a stable version')
  for (let release = 2; release <= 8; release++) await register(nomad, releaseOf('old', { release, update: MANUAL }))
  await noteVersions('it outlasts newer ones', 'old')
  await put('a version that is gone', 'old/revert', { JobID: 'old', JobVersion: 2 })

  const kinds = {
    system: { Type: 'system' },
    batch: { Type: 'batch' },
    template: { Type: 'batch', ParameterizedJob: {} },
  }
  for (const [id, job] of Object.entries(kinds)) {
    await register(nomad, idleJob(id, { job }))
    for (const Count of [2, 0]) await put(`scale a ${id} job to ${Count}`, `${id}/scale`, { Target, Count })
  }
})
