import { readFileSync } from 'node:fs'
import t from 'tap'
import { generatedFiles } from '../../scripts/generated-files.ts'
import { buildApp } from '../../src/http/app.ts'
import { packageFile } from '../../src/runtime/package-files.ts'
import { startWorld } from '../support/world.ts'

t.test('the generated files are current (npm run generate)', async (t) => {
  for (const [name, content] of Object.entries(await generatedFiles()))
    t.ok(readFileSync(packageFile(name), 'utf8') === content, name)
})

t.test('the spec and Swagger UI are served without a token', async (t) => {
  const nomad = await startWorld(t, { acl: true })
  const get = (path: string) => nomad.send(`GET /_mock/${path}`, { token: null })
  const committed = JSON.parse(readFileSync(packageFile('openapi/openapi.json'), 'utf8'))
  t.strictSame((await get('openapi.json')).json, committed)
  t.match(await get('docs'), { status: 200, text: /swagger-ui/, headers: { 'content-type': /^text\/html/ } })
  t.equal((await get('docs/static/swagger-ui-bundle.js')).status, 200)
  t.equal((await get('docs/nothing')).status, 404)
})

t.test('a route that states no rights stops the start', async (t) => {
  const routes = [{ method: 'GET', url: '/v1/new', summary: '', handle: () => ({}) }]
  await t.rejects(
    buildApp([{ name: '', description: '', routes }] as any),
    /\/v1\/new does not say what rights it needs/,
  )
})
