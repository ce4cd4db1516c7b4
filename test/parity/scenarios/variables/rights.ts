import { namespaceRule, tokenWith } from '../../../support/acl.ts'
import type { Reply } from '../../../support/http.ts'
import { scenario } from '../../harness/scenario.ts'
import { ask, ITEMS, variableRules } from './_variables.ts'

const inApps = (paths: Record<string, string[]>) => variableRules('apps', paths)
const MINE = { Lock: { ID: 'mine' } }

const TOKENS: Record<string, string[]> = {
  ...Object.fromEntries(
    [
      ['read'],
      ['write'],
      ['list'],
      ['destroy'],
      ['deny'],
      [],
      ['read', 'write'],
      ['read', 'destroy'],
      ['read', 'deny'],
    ].map((capabilities) => [`[${capabilities}]`, [inApps({ 's/*': capabilities })]]),
  ),
  'namespace write': ['namespace "apps" { policy = "write" }'],
  'namespace deny beside a rule': [namespaceRule('apps', 'deny'), inApps({ 's/*': ['read', 'write'] })],
  'every namespace': [variableRules('*', { 's/*': ['read', 'write'] })],
  'a longer name': [variableRules('apps2', { '*': ['read'] })],
  'a shorter name': [variableRules('app', { '*': ['read'] })],
  'one path': [inApps({ 's/a': ['read'] })],
  'deny beside read': [inApps({ 's/a': ['deny'] }), inApps({ 's/a': ['read'] })],
  'a closer deny': [inApps({ '*': ['read'], 's/*': ['deny'] })],
  'a closer write': [inApps({ '*': ['read'], 's/*': ['write'] })],
  'the name counts with the path': [variableRules('*', { 's/a': ['read'] }), inApps({ '*': ['write'] })],
  'a closer path under a glob': [variableRules('ap*', { 's/a': ['read'] }), inApps({ '*': ['write'] })],
  'equally close': [inApps({ 's*': ['read'], '*a': ['write'] })],
}

const REQUESTS: [line: string, body?: unknown][] = [
  ['GET /v1/var/s/a?namespace=apps'],
  ['GET /v1/var/s/l?namespace=apps'],
  ['GET /v1/var/s/a?namespace=*'],
  ['GET /v1/vars?namespace=apps'],
  ['GET /v1/vars?namespace=*&per_page=1'],
  ['PUT /v1/var/s/a?namespace=apps', ITEMS],
  ['POST /v1/var/s/a', { ...ITEMS, Namespace: 'apps' }],
  ['PUT /v1/var/s/a?namespace=apps&cas=1', ITEMS],
  ['PUT /v1/var/s/l?namespace=apps&cas=1', ITEMS],
  ['PUT /v1/var/s/a.b?namespace=apps', ITEMS],
  ['PUT /v1/var/s/l?namespace=apps&lock-acquire', { ...ITEMS, ...MINE }],
  ['PUT /v1/var/s/l?namespace=apps&lock-renew', MINE],
  ['PUT /v1/var/s/l?namespace=apps&lock-release', MINE],
  ...['apps', '*'].flatMap((namespace): typeof REQUESTS => [
    [`PUT /v1/search?namespace=${namespace}`, { Context: 'vars', Prefix: 's/' }],
    [`POST /v1/search?namespace=${namespace}`, { Context: 'all', Prefix: 's/' }],
    [`PUT /v1/search/fuzzy?namespace=${namespace}`, { Context: 'vars', Text: 's/a' }],
  ]),
  ['DELETE /v1/var/s/a?namespace=apps&cas=1'],
  ['DELETE /v1/var/s/a?namespace=apps'],
]

function summary({ status, json, headers }: Reply): string {
  const shown = json?.Matches
    ? [json.Matches.vars, json.Truncations.vars]
    : [json ?? []].flat().map(({ Path, Items, Lock }) => [Path, Items && 'items', Lock?.ID].filter(Boolean).join(' '))
  return `${status} ${JSON.stringify(shown)}${headers['x-nomad-index'] ? ', with an index' : ''}`
}

export default scenario({ acl: true }, async (nomad) => {
  await nomad.call('PUT /v1/namespace', { Name: 'apps' })

  async function row(title: string, token: string | null): Promise<void> {
    await nomad.call('PUT /v1/var/s/a?namespace=apps', ITEMS)
    await nomad.call('PUT /v1/var/s/l?namespace=apps&lock-acquire', { ...ITEMS, Lock: { ID: 'mine', TTL: '1h' } })
    const answers: Record<string, string> = {}
    for (const [line, body] of REQUESTS) answers[line] = summary(await nomad.send(line, { body, token }))
    nomad.note(title, answers)
  }

  await row('no token', null)
  await row('an unknown token', '00000000-0000-4000-8000-0000000000ff')
  for (const [at, [title, rules]] of Object.entries(TOKENS).entries()) {
    await row(title, (await tokenWith(nomad, `p${at}`, ...rules)).SecretID)
  }
  await nomad.call('PUT /v1/var/s/elsewhere', ITEMS)
  const { SecretID } = await tokenWith(nomad, 'searcher', inApps({ '*': ['list'] }))
  for (const [line, body] of REQUESTS.filter(([line]) => line.startsWith('PUT /v1/search'))) {
    await nomad.step(`beside another namespace: ${line}`, line, {
      body,
      token: SecretID,
      pick: ({ Matches }) => Matches,
    })
  }
  for (const [line, body] of [
    ['GET '],
    ['PUT a', {}],
    ['PUT a?cas=x', ITEMS],
    ['PUT a', ITEMS],
    ['DELETE a'],
  ] as const) {
    await ask(nomad, line, body, null)
  }
})
