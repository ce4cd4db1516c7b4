// Set SCREENSHOTS to a folder to keep pictures of the page.
import { execFileSync } from 'node:child_process'
import { chromium, type Page } from 'playwright-core'
import t, { type Test } from 'tap'
import { packageFile } from '../../src/runtime/package-files.ts'
import { claimJob } from '../support/jobs.ts'
import { startWorld } from '../support/world.ts'

const browser = await chromium.launch({
  executablePath: process.env.CHROMIUM_BIN ?? execFileSync('which', ['chromium'], { encoding: 'utf8' }).trim(),
  args: ['--disable-quic', '--disable-background-networking', '--disable-component-update', '--disable-sync'],
})
t.teardown(() => browser.close())

/** The test fails if the page throws, or asks for anything from elsewhere. */
async function visit(t: Test, address: string, path = 'ui'): Promise<Page> {
  const page = await browser.newPage({ viewport: { width: 1280, height: 800 } })
  page.on('pageerror', (error) => t.fail(`the page threw ${error}`))
  await page.route(
    (url) => url.origin !== address,
    (route) => {
      t.fail(`the page asked for ${route.request().url()}`)
      return route.abort()
    },
  )
  t.teardown(() => page.close())
  await page.goto(`${address}/_mock/${path}`)
  return page
}

async function screenshot(page: Page, name: string) {
  if (process.env.SCREENSHOTS) await page.screenshot({ path: `${process.env.SCREENSHOTS}/${name}.png`, fullPage: true })
}

const shows = (page: Page, part: string, text: string) => page.locator(part, { hasText: text }).waitFor()

t.test('it follows the world live, and its buttons work', async (t) => {
  const nomad = await startWorld(t)
  const page = await visit(t, nomad.address)
  await shows(page, '#plugins', '1 of 1 healthy')
  await shows(page, '#volumes', 'No volumes yet')
  await screenshot(page, 'empty')

  await nomad.create('db')
  await nomad.claims.add({ volume: 'db', mode: 'write' })
  await shows(page, '#claims', 'node-1')
  await page.getByRole('button', { name: /^Release/ }).click()
  await shows(page, '#claims', 'No volume is claimed')
  t.strictSame(await nomad.claims.list(), [])

  await page.getByLabel('Fails with').selectOption('ABORTED')
  await page.getByLabel('Times').fill('2')
  await page.getByRole('button', { name: 'Add fault' }).click()
  await shows(page, '#faults', 'ABORTED')
  t.match((await nomad.create('other')).text, 'Aborted')
  await shows(page, '#journal', 'The injected fault fault-1 failed this call')

  page.once('dialog', (dialog) => dialog.accept())
  await page.getByRole('button', { name: 'Reset' }).click()
  await shows(page, '#volumes', 'No volumes yet')
  t.strictSame([await nomad.volumeIds(), await nomad.faults.list()], [[], []])
})

t.test('names are text, and secrets stay away', async (t) => {
  const nomad = await startWorld(t)
  const name = '<script>alert(1)<img src=x onerror=alert(1)>'
  await nomad.create(name, { Secrets: { password: 'hunter2' } })
  await nomad.nodes.put(name)
  await nomad.claims.add({ volume: name, mode: 'write', node: name })
  await nomad.call('PUT /v1/volumes/snapshot', { Snapshots: [{ SourceVolumeID: name, Name: name }] })
  const page = await visit(t, nomad.address)
  for (const part of ['#volumes', '#claims', '#snapshots', '#journal']) await shows(page, part, '<script>alert(1)')
  t.equal(await page.locator('main script, main img').count(), 0)
  t.notMatch(await page.content(), 'hunter2')
})

t.test('with ACLs on it asks for a token', async (t) => {
  const nomad = await startWorld(t, { acl: true })
  const page = await visit(t, nomad.address)
  const signIn = async (token: string) => {
    await page.getByLabel('Token').fill(token)
    await page.getByRole('button', { name: 'Sign in' }).click()
  }
  await signIn((await nomad.tokens.add({ preset: 'csi-viewer' })).secret)
  await shows(page, '#problem', 'management')
  t.notOk(await page.locator('main').isVisible())
  await signIn(nomad.token!)
  await shows(page, '#plugins', 'sim.csi.example.com')
  t.notOk(await page.locator('#sign-in').isVisible())
})

t.test('a busy world', async (t) => {
  const nomad = await startWorld(t, { seed: 1, scenario: packageFile('examples/scenario/world.yaml') })
  await nomad.call('PUT /v1/jobs', claimJob('web', 'uploads', { count: 2, AccessMode: 'multi-node-multi-writer' }))
  await nomad.faults.add({ rpc: 'CreateVolume', code: 'RESOURCE_EXHAUSTED', times: 3 })
  await nomad.create('cache')
  await nomad.send('POST /_mock/claims', { body: { volume: 'postgres', mode: 'write', node: 'node-2' } })
  await nomad.send('DELETE /v1/volume/csi/postgres')
  await nomad.send('GET /v1/volumes?type=csi')
  const page = await visit(t, nomad.address)
  await shows(page, '#claims', 'web.app[1]')
  t.equal(await page.locator('#claims path').count(), 5)
  await screenshot(page, 'dashboard')

  await nomad.faults.clear()
  for (let n = 3; n < 200; n++) await nomad.create(`data-${n}`)
  for (let n = 3; n < 30; n++) await nomad.claims.add({ volume: `data-${n}`, mode: 'write' })
  await shows(page, '#claims', 'data-29')
  t.equal(await page.locator('#volumes tbody tr').count(), 200)
  await screenshot(page, 'many')
  await page.getByLabel('Find a volume').fill('data-19')
  await shows(page, '#volume-count', '11 of 200')
})

t.test('Swagger UI shows the routes', async (t) => {
  const nomad = await startWorld(t)
  const page = await visit(t, nomad.address, 'docs')
  await page.getByText('Create volumes in storage').click()
  await shows(page, 'body', 'RequestedCapabilities')
  t.equal(await page.locator('.errors-wrapper').count(), 0)
})
