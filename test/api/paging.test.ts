import fc from 'fast-check'
import t from 'tap'
import { volume } from '../support/volumes.ts'
import { startWatched } from '../support/watching.ts'

// As plain text, the tokens of these namespaces sort in another order than the namespaces do.
const NAMESPACES = ['default', 'ns', 'ns-a', 'ns0']
const IDS = ['a', 'a.b', 'a-b', 'a b', 'aa', 'B', 'b', 'é', '\uff5e', '😀', '0']

type Nomad = Awaited<ReturnType<typeof startWatched>>

const keyOf = ({ Namespace, ID, AccessorID }: any) => AccessorID ?? `${Namespace}/${ID}`

async function pagesOf(nomad: Nomad, path: string, parameters: Record<string, string>): Promise<string[][]> {
  const pages: string[][] = []
  for (let token: unknown = ''; token !== undefined;) {
    const next_token = Buffer.from(String(token), 'latin1').toString()
    const { json, headers } = await nomad.send(`GET ${path}&${new URLSearchParams({ ...parameters, next_token })}`)
    if (pages.push(json.map(keyOf)) > 100) throw new Error('paging does not end')
    token = headers['x-nomad-nexttoken']
  }
  return pages
}

function register(nomad: Nomad, volumes: Record<string, unknown>[]) {
  return nomad.call('PUT /v1/volumes', { Volumes: volumes.map((fields) => ({ ...fields, ExternalID: 'vol-disk' })) })
}

async function startWithDisk(t: any, options?: { acl: boolean }) {
  const nomad = await startWatched(t, options)
  await nomad.addVolume('disk')
  await nomad.call('DELETE /v1/volume/csi/disk')
  return nomad
}

t.test('pages joined together equal the whole list', async (t) => {
  const nomad = await startWithDisk(t, { acl: true })
  for (const Name of NAMESPACES.slice(1)) await nomad.call('PUT /v1/namespace', { Name })
  const stored = NAMESPACES.flatMap((Namespace) => IDS.map((id) => volume(id, { Namespace })))
  await register(nomad, stored)
  for (let count = 0; count < 12; count++) await nomad.addReader()

  const lists = fc.oneof(
    fc.record({
      path: fc.constant('/v1/volumes?type=csi'),
      namespace: fc.constantFrom('*', ...NAMESPACES),
      prefix: fc.constantFrom('', 'a', 'a.', 'é', 'z'),
      filter: fc.constantFrom('', 'ID != aa', 'Namespace matches "^ns" and a in ID'),
    }),
    fc.record({ path: fc.constant('/v1/acl/tokens?'), prefix: fc.constantFrom('', '-') }),
  )
  const joinUp = fc.asyncProperty(lists, fc.integer({ min: 1, max: 14 }), fc.boolean(), async (list, size, reverse) => {
    const { path, ...parameters } = { ...list, reverse: String(reverse) }
    const [whole] = await pagesOf(nomad, path, parameters)
    const pages = await pagesOf(nomad, path, { ...parameters, per_page: String(size) })
    const areFull = pages.slice(0, -1).every((page) => page.length === size)
    return areFull && pages.length === (Math.ceil(whole.length / size) || 1) && pages.flat().join() === whole.join()
  })
  await t.resolves(fc.assert(joinUp, { seed: 1, numRuns: 80 }))

  const inByteOrder = stored.toSorted((a: any, b: any) =>
    Buffer.compare(Buffer.from(`${a.Namespace}\0${a.ID}`), Buffer.from(`${b.Namespace}\0${b.ID}`)),
  )
  t.strictSame(await pagesOf(nomad, '/v1/volumes?type=csi', { namespace: '*' }), [inByteOrder.map(keyOf)])
})

t.test('a long list loses and repeats nothing, with or without a filter', async (t) => {
  const nomad = await startWithDisk(t)
  const ids = Array.from({ length: 2100 }, (_, at) => `v${10000 + at}`)
  await register(
    nomad,
    ids.map((id) => volume(id)),
  )
  const list = (parameters: Record<string, string>) => pagesOf(nomad, '/v1/volumes?type=csi', parameters)
  const keys = ids.map((id) => `default/${id}`)

  t.strictSame(await list({}), [keys])
  t.strictSame(await list({ per_page: '1500' }), [keys.slice(0, 1500), keys.slice(1500)])
  t.strictSame(await list({ per_page: '1', filter: 'ID matches "001$"' }), [[keys[1]], [keys[1001]], [keys[2001]]])
})

t.test('pages of all namespaces hold, and point to, only what the token may see', async (t) => {
  const nomad = await startWithDisk(t, { acl: true })
  await nomad.call('PUT /v1/namespace', { Name: 'private' })
  await register(nomad, [volume('open'), volume('hidden', { Namespace: 'private' })])
  const { SecretID: token } = await nomad.addReader()

  const { json, headers } = await nomad.send('GET /v1/volumes?type=csi&namespace=*&per_page=1', { token })
  t.strictSame(json.map(keyOf), ['default/open'])
  t.equal(headers['x-nomad-nexttoken'], undefined)
})

t.test('a filter cannot test secrets or mount flags', async (t) => {
  const nomad = await startWatched(t, { acl: true })
  const hidden = { Secrets: { password: 'hunter2' }, MountOptions: { MountFlags: ['key=hunter2'] } }
  await nomad.addVolume('db', hidden)
  const found = async (path: string, filter: string) => (await pagesOf(nomad, path, { filter })).flat().length

  t.equal(await found('/v1/volumes?type=csi', 'Secrets is empty and MountOptions.MountFlags is empty'), 1)
  t.equal(await found('/v1/acl/tokens?', `SecretID == "${nomad.token}"`), 0)
})
