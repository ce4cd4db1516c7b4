// Which routes take a token or a region from the body.
import { claimJob } from '../../../support/jobs.ts'
import { volumeBody } from '../../../support/volumes.ts'
import { scenario } from '../../harness/scenario.ts'
import { ROOT_TOKEN } from '../../harness/target.ts'

const UNKNOWN_TOKEN = '00000000-0000-4000-8000-0000000000ff'

const WAYS: Record<string, { fields: object; token?: string | null }> = {
  'no token': { fields: {}, token: null },
  AuthToken: { fields: { AuthToken: ROOT_TOKEN }, token: null },
  SecretID: { fields: { SecretID: ROOT_TOKEN }, token: null },
  'a bad token in the body': { fields: { AuthToken: 'x', SecretID: 'x' }, token: null },
  'a good header over it': { fields: { AuthToken: 'x', SecretID: 'x' } },
  'a bad header over a good body': { fields: { AuthToken: ROOT_TOKEN, SecretID: ROOT_TOKEN }, token: UNKNOWN_TOKEN },
  'its own region': { fields: { Region: 'global' } },
  'an unknown region': { fields: { Region: 'mars' } },
}

export default scenario({ acl: true }, async (nomad) => {
  const [{ ID: node }] = await nomad.call('GET /v1/nodes')
  const job = claimJob('web', 'missing')
  const bodies = {
    'volume/csi/db/create': volumeBody('db'),
    'volume/csi/db': volumeBody('db'),
    'volumes/snapshot': { Snapshots: [{ SourceVolumeID: 'db', Name: 'nightly' }] },
    search: { Context: 'volumes' },
    'search/fuzzy': { Context: 'volumes', Text: 'db' },
    jobs: job,
    'job/web/plan': job,
    'job/web/evaluate': { JobID: 'web' },
    'node/:id/eligibility': { Eligibility: 'eligible' },
    'node/:id/drain': {},
    'acl/token': { Type: 'management' },
    namespace: { Name: 'team' },
  }
  for (const [path, body] of Object.entries(bodies)) {
    const request = `PUT /v1/${path.replace(':id', node)}`
    const answers: Record<string, unknown> = {}
    for (const [way, { fields, token }] of Object.entries(WAYS)) {
      const { status, text } = await nomad.send(request, { body: { ...body, ...fields }, token })
      answers[way] = status === 200 ? status : `${status} ${text}`
    }
    nomad.note(path, answers)
  }
  await nomad.step("a body's namespace", 'PUT /v1/job/web/evaluate', { body: { JobID: 'web', Namespace: 'team' } })
})
