// `nomad job tag`, `job history -diff-version`, and a node's own collection of garbage.
import { scenario } from '../../harness/scenario.ts'
import { evaluated, idleJob, register, sleepingJob } from './_jobs.ts'

const NOBODY = '00000000-0000-4000-8000-00000000dead'

export default scenario({ acl: true }, async (nomad) => {
  const run = (release: number, job = {}) =>
    register(nomad, idleJob('j', { job: { Meta: { r: `${release}` }, ...job }, group: { Update: { MaxParallel: 0 } } }))
  const tag = (title: string, name: string, body?: object) =>
    nomad.step(title, `PUT /v1/job/j/versions/${name}/tag`, { body })
  const noteVersions = (title: string) =>
    nomad.step(title, 'GET /v1/job/j/versions', {
      pick: ({ Versions }) => Versions.map(({ Version, VersionTag }: any) => `${Version} ${VersionTag?.Name ?? ''}`),
    })
  const write = async (request: string, body?: object) => evaluated(nomad, (await nomad.call(request, body)).EvalID)

  for (const release of [0, 1, 2]) await run(release)
  await tag('an old version', 'first', { Version: 0, Description: 'the first' })
  await tag('under another name', 'old', {})
  await tag('the current version', 'good', { Version: 2, Description: 'it works' })
  await nomad.step('the job shows it', 'GET /v1/job/j', {
    pick: ({ Version, VersionTag }) => ({ Version, VersionTag }),
  })
  await tag('a name that is taken', 'good', { Version: 1 })
  await tag('a missing version', 'x', { Version: 9 })
  await tag('no body', 'x')
  await tag('no name', '', {})
  await nomad.step('a missing job', 'PUT /v1/job/none/versions/x/tag', { body: {} })
  await nomad.step('no version in the path', 'PUT /v1/job/j/tag', { body: {} })
  await nomad.step('a wrong method', 'GET /v1/job/j/versions/good/tag')
  await nomad.step('remove a missing tag', 'DELETE /v1/job/j/versions/x/tag')

  const pick = ({ Diffs }: any) =>
    Diffs?.map(({ Type, Fields }: any) => [Type, Fields?.[0].Old, Fields?.[0].New]) ?? null
  for (const query of [
    'diff_version=1',
    'diff_version=9',
    'diff_tag=old',
    'diff_tag=x',
    'diff_tag=old&diff_version=1',
  ]) {
    await nomad.step('diffs against one version', `GET /v1/job/j/versions?diffs=true&${query}`, { pick })
  }
  await nomad.step('without diffs', 'GET /v1/job/j/versions?diff_version=1', { pick })
  await nomad.step('no number', 'GET /v1/job/j/versions?diff_version=x', { pick })

  await run(2)
  await noteVersions('the same job again')
  await tag('once more', 'good', { Version: 2 })
  await tag('before a scaling', 'small', { Version: 3 })
  await write('PUT /v1/job/j/scale', { Target: { Group: 'g' }, Count: 2 })
  await noteVersions('scaled')
  await run(3)
  await tag('before a stop', 'last', { Version: (await nomad.call('GET /v1/job/j')).Version })
  await write('DELETE /v1/job/j')
  await write('PUT /v1/job/j/revert', { JobID: 'j', JobVersion: 0 })
  await noteVersions('stopped and reverted')
  for (let release = 4; release < 11; release++) await run(release)
  await noteVersions('tagged versions are kept')
  await nomad.step('remove a tag', 'DELETE /v1/job/j/versions/old/tag')
  await noteVersions('which lets its version go')
  await run(11, { VersionTag: { Name: 'sent' } })
  await noteVersions('a tag in a job that is sent')
  await run(12)
  await noteVersions('one more')
  await write('DELETE /v1/job/j')
  await nomad.call('PUT /v1/system/gc')
  await nomad.pause(3000)
  await nomad.step('a stopped job with a tag, after system gc', 'GET /v1/job/j', { pick: ({ Status }) => Status })

  for (let release = 0; release < 7; release++)
    await register(nomad, sleepingJob('k', { job: { Priority: 1 + release } }))
  await nomad.call('PUT /v1/job/k/versions/good/tag', { Version: 3 })
  await nomad.step('a tag brings no dropped version back', 'GET /v1/job/k/versions', {
    pick: ({ Versions }) => Versions.map(({ Version }: any) => Version),
  })

  const rights = ['read-job', 'submit-job', 'tag-job-version'].map(
    (name) => `namespace "default" { capabilities = ["${name}"] }`,
  )
  for (const [at, Rules] of [...rights, 'node { policy = "read" }', 'node { policy = "write" }'].entries()) {
    await nomad.call(`PUT /v1/acl/policy/p${at}`, { Name: `p${at}`, Rules })
    const { SecretID: token } = await nomad.call('PUT /v1/acl/token', { Type: 'client', Policies: [`p${at}`] })
    const statuses = []
    for (const request of [
      'PUT /v1/job/none/versions/x/tag',
      'DELETE /v1/job/none/versions/x/tag',
      'PUT /v1/client/gc',
    ]) {
      statuses.push((await nomad.send(request, { token, body: {} })).status)
    }
    nomad.note(Rules, statuses)
  }
  for (const query of ['', '?node_id=x', `?node_id=${NOBODY}`])
    await nomad.step('client gc', `GET /v1/client/gc${query}`)
})
