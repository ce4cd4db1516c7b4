// A stale reply is worse than a slow one. Every read that is cached must equal the same read worked out afresh.
import fc from 'fast-check'
import assert from 'node:assert/strict'
import t from 'tap'
import { Memo } from '../../src/store/memo.ts'
import { RecordCache } from '../../src/store/record-cache.ts'
import { startClaimWorld } from '../support/claims.ts'
import { featureActions, watchedReads } from '../support/feature-stories.ts'
import { action, NODES, RUNS, storiesOf } from '../support/stories.ts'
import { volumeBody } from '../support/volumes.ts'

const VOLUME = 'single-node-writer'
const RULES = ['', 'namespace "*" { policy = "read" }', 'namespace "other" { policy = "read" }']

const memo = { isOff: false, hits: 0 }
const { get } = Memo.prototype
Memo.prototype.get = function (owner, key, work, bytesOf) {
  if (memo.isOff) return work()
  memo.hits++
  return get.call(this, owner, key, () => (memo.hits--, work()), bytesOf as any) as any
}

const { get: getRecord } = RecordCache.prototype
RecordCache.prototype.get = function (key, read) {
  return memo.isOff ? read() : getRecord.call(this, key, read)
}

const nomad = await startClaimWorld(t, { nodes: NODES.length, seed: 1, acl: true })
const { attempt, anyAction, begin } = await storiesOf(nomad)

const setRules = (rules: string) =>
  attempt('PUT /v1/acl/policy/reader', { Name: 'reader', Rules: `${rules}\nplugin { policy = "read" }` })

const change = fc.oneof(
  { weight: 6, arbitrary: anyAction },
  { weight: 8, arbitrary: featureActions(nomad, attempt) },
  action('rights', [fc.constantFrom(...RULES)], setRules),
  action('register', [fc.constantFrom('default', 'other'), fc.constantFrom(VOLUME, 'x')], (Namespace, id) =>
    attempt(`PUT /v1/volume/csi/${id}`, volumeBody(id, { Namespace, ExternalID: `vol-${id}` })),
  ),
  action('plugin', [fc.boolean()], (isThere) => attempt(`${isThere ? 'PUT' : 'DELETE'} /_mock/plugins/sim`)),
  action('lag', [fc.constantFrom('0s', '40s')], (lag) => nomad.clock.lag(lag)),
  action('restore', [], () => nomad.checkpoints.restore('start')),
)

async function reads(): Promise<string[]> {
  return [
    ...(await watchedReads(nomad)),
    'GET /v1/volumes?type=csi&namespace=*',
    `GET /v1/volumes?type=csi&per_page=2&filter=${encodeURIComponent('AccessMode != ""')}`,
    'GET /v1/volume/csi/x?namespace=other',
  ]
}

async function replies(lines: string[], tokens: (string | undefined)[]) {
  const reply = async (line: string, token?: string) => {
    const { status, headers, text } = await nomad.send(line, { token })
    return { line, status, headers, text }
  }
  const ofVolumes = lines.filter((line) => line.includes('/volume'))
  return Promise.all(tokens.flatMap((token, at) => (at === 0 ? lines : ofVolumes).map((line) => reply(line, token))))
}

t.test('across writes, moves of the clock, resets, restores and changes of rights', async (t) => {
  const property = fc.asyncProperty(fc.array(change, { minLength: 12, maxLength: 12 }), async (story) => {
    await begin()
    await nomad.call('PUT /v1/namespace/other', { Name: 'other' })
    await setRules(RULES[1])
    const client = await nomad.call('PUT /v1/acl/token', { Type: 'client', Policies: ['reader'], ExpirationTTL: '3m' })
    await nomad.run('a', VOLUME)
    await nomad.checkpoints.save('start')
    const tokens = [nomad.token, client.SecretID]
    for (const { run } of story) {
      const lines = await reads()
      await replies(lines, tokens)
      await run()
      const cached = await replies(lines, tokens)
      memo.isOff = true
      const fresh = await replies(lines, tokens).finally(() => (memo.isOff = false))
      assert.deepEqual(cached, fresh)
    }
  })
  await fc.assert(property, { ...RUNS, numRuns: Math.ceil(RUNS.numRuns / 4) })
  t.ok(memo.hits > 500, 'replies were cached across writes')
})
