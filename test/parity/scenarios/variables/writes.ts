import { scenario } from '../../harness/scenario.ts'
import { ask, ITEMS, TOO_LARGE } from './_variables.ts'

const PATHS =
  `a.b a%20b a/ a//b %2Fa a%2Fb a%2F%2Fb ~_- ${'x'.repeat(128)} ${'x'.repeat(129)} %C3%A9 * a%0A nomad nomad/
  nomad/x nomad/jobs nomad/jobs/ nomad/jobs/a/b/c/d nomad/jobsx nomad/job-templates nomad/job-templates/
  nomad/job-templates/a nomad/job-templates/a/b nomad/sentinel nomad/sentinel/a/b nomadx Nomad/x`.split(/\s+/)

export default scenario({}, async (nomad) => {
  for (const line of ['GET /v1/vars', 'GET db', 'DELETE db', 'GET /v1/vars', 'PUT /v1/vars', 'GET /v1/vars/'])
    await ask(nomad, line)
  for (const line of ['GET /v1/var', 'GET ', 'GET ?index=x', 'PUT ', 'DELETE ', 'PATCH ', 'PATCH a/b', 'HEAD db'])
    await ask(nomad, line)
  const bodies = [undefined, null, {}, [], { Items: {} }, { Items: [] }, { Items: { a: 1 } }, { Path: 1 }, TOO_LARGE]
  for (const body of bodies) await ask(nomad, 'PUT db', body)
  await nomad.step('the largest', 'PUT /v1/var/large', {
    body: { Items: { k: 'x'.repeat(65535) } },
    pick: ({ Path }) => Path,
  })

  await ask(nomad, 'PUT db', ITEMS)
  await ask(nomad, 'PUT db', ITEMS)
  await ask(nomad, 'POST db', { items: { b: '<2>', '': 'x', a: null }, Path: 'other', CreateIndex: 3, ModifyTime: 6 })
  await ask(nomad, 'GET db')
  for (const path of PATHS) await ask(nomad, `PUT ${path}`, ITEMS)
  for (const line of ['GET a.b', 'DELETE a.b', 'GET a/b', 'GET /v1/vars']) await ask(nomad, line)
  for (const path of ['a.b', 'a.b?namespace=*']) await ask(nomad, `PUT ${path}`, TOO_LARGE)

  for (const cas of ['', 'x', '-1', '%2B1', '0', '1', '18446744073709551615', '18446744073709551616']) {
    await ask(nomad, `PUT db?cas=${cas}`, { Items: { cas } })
  }
  await ask(nomad, 'PUT db?cas=x', {})
  await ask(nomad, 'PUT db?cas=1&pretty', ITEMS)
  await ask(nomad, 'PUT new?cas=5', ITEMS)
  const made = await ask(nomad, 'PUT new?cas=0', ITEMS)
  const changed = await ask(nomad, `PUT new?cas=${made.json.ModifyIndex}`, ITEMS)
  for (const cas of [0, 'x', made.json.ModifyIndex, changed.json.ModifyIndex, 4, 0])
    await ask(nomad, `DELETE new?cas=${cas}`)
  await ask(nomad, 'GET new')

  // The namespace need not exist, and the body's wins.
  await nomad.call('PUT /v1/namespace', { Name: 'apps' })
  await ask(nomad, 'PUT db?namespace=none', ITEMS)
  await ask(nomad, 'PUT db?namespace=none', { ...ITEMS, Namespace: 'apps' })
  await ask(nomad, 'PUT db', { ...ITEMS, Namespace: '*' })
  for (const line of ['GET db?namespace=*', 'DELETE db?namespace=*', 'GET /v1/vars?namespace=*&prefix=d'])
    await ask(nomad, line)
  for (const line of ['DELETE /v1/namespace/apps', 'DELETE db?namespace=apps', 'DELETE /v1/namespace/apps'])
    await ask(nomad, line)
})
