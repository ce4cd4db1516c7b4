// The dashboard's frame: its buttons, regions, tokens and layout. dashboard-views.test.ts has what it tells of a world.
import t from 'tap'
import { packageFile } from '../../src/runtime/package-files.ts'
import {
  button,
  gone,
  layoutFaults,
  screenshot,
  search,
  shows,
  violations,
  visit,
  withClaims,
} from '../support/browser.ts'
import { withCommand } from '../support/command.ts'
import { call } from '../support/http.ts'
import { claimJob } from '../support/jobs.ts'
import { startWorld } from '../support/world.ts'

t.test('it follows the world live, and its buttons work', async (t) => {
  const { nomad, page } = await withClaims(t)
  await shows(page, '#plugins', '1 of 1 healthy')
  await shows(page, '#problems', 'Nothing is blocked')
  await screenshot(page, 'empty')
  t.same(await violations(page), [])

  await nomad.create('db')
  await nomad.claims.add({ volume: 'db', mode: 'write' })
  await button(page, /^Release/).click()
  await shows(page, '#claims', 'No volume is claimed')
  t.strictSame(await nomad.claims.list(), [])

  await page.getByLabel('Fails with').selectOption('ABORTED')
  await page.getByLabel('Times').fill('2')
  await button(page, 'Add fault').click()
  await shows(page, '#faults li', 'ABORTED')
  t.match((await nomad.create('other')).text, 'Aborted')
  await shows(page, '#journal', 'The injected fault fault-1 failed this call')
  await shows(page, '#faults', 'Struck once. 1 left.')

  await button(page, 'Reset').click()
  await shows(page, '#volumes', 'No volumes yet')
  t.strictSame([await nomad.volumeIds(), await nomad.faults.list()], [[], []])
})

t.test('a double click acts once, and the keyboard keeps its place', async (t) => {
  const { nomad, page } = await withClaims(t, 'a', 'b', 'c')
  /** The second click comes only when the first has had its effect. */
  async function slowDoubleClick(name: RegExp, notice: string) {
    await button(page, name).click()
    await shows(page, '#notice', notice)
    await page.waitForTimeout(300)
    await page.mouse.down({ clickCount: 2 })
    await page.mouse.up({ clickCount: 2 })
  }
  await slowDoubleClick(/^Release/, 'Released "a"')
  await button(page, 'Add fault').dblclick()
  await shows(page, '#notice', 'Added fault-1')
  await nomad.faults.add({ rpc: 'DeleteVolume' })
  await shows(page, '#faults', 'fault-2')
  await slowDoubleClick(/^Remove/, 'Removed fault-1')
  t.has(await nomad.faults.list(), [{ id: 'fault-2', rpc: 'DeleteVolume' }])
  t.equal((await nomad.claims.list()).length, 2)

  await button(page, /^Release/).press('Enter')
  await gone(page, '#claims code:text-is("b")')
  t.same(await violations(page), [])
  t.equal(await page.locator(':focus').getAttribute('id'), 'claims-title')
})

t.test('Enter twice adds one fault, and a notice stays in its region', async (t) => {
  const { nomad, page } = await withClaims(t, 'db')
  await nomad.regions.add('worker')
  await page.getByLabel('Volume', { exact: true }).press('Enter')
  await shows(page, '#notice', 'Added fault-1')
  await page.keyboard.press('Enter')

  await nomad.faults.add({ rpc: 'ControllerUnpublishVolume', delayMs: 60_000 })
  await button(page, /^Release/).click()
  await shows(page, '#claims', 'unpublishing')
  t.match(await nomad.faults.list(), { length: 2 })
  await page.getByLabel('Region').first().selectOption('worker')
  await shows(page, '#faults', 'Nothing is set to fail')
  const released = page.waitForResponse(/overview\?region=global/)
  await nomad.faults.clear()
  await released
  await page.waitForResponse(/activity\?region=worker/)
  t.equal(await page.locator('#notice').textContent(), '')
  await page.goBack()
  await shows(page, '#notice', 'Released "db"')
})

t.test('a journal that cannot be loaded says so', async (t) => {
  const nomad = await startWorld(t)
  await nomad.faults.add({ path: '/_mock/overview/activity', status: 500 })
  const page = await visit(t, nomad.address)
  await shows(page, '#journal', 'The journal cannot be loaded')
  t.notMatch(await page.locator('#journal').innerText(), 'No requests yet')
  t.same(await violations(page), [])
  await nomad.faults.clear()
  await shows(page, '#journal', 'No requests yet')
})

t.test('the region is kept in the URL, and one that is gone is never mistaken for global', async (t) => {
  const { nomad, page } = await withClaims(t)
  await nomad.regions.add('worker')
  await nomad.region('worker').faults.add({ rpc: 'ListVolumes' })
  await page.getByLabel('Region').first().selectOption('worker')
  await page.reload()
  await shows(page, '#faults li', 'ListVolumes')
  await page.goBack()
  await shows(page, '#faults', 'Nothing is set to fail')
  await page.goForward()
  await shows(page, '#faults li', 'ListVolumes')

  await nomad.regions.remove('worker')
  await shows(page, '#problem', 'There is no region "worker"')
  await page.reload()
  await shows(page, '#problem', 'There is no region "worker"')
  t.equal(await page.getByRole('button', { name: /Reset|Add fault/ }).count(), 0)
  t.same(await violations(page), [])
  await button(page, 'Go to global').click()
  await shows(page, '#plugins', 'sim')
})

t.test('a release tells how it went', async (t) => {
  const { nomad, page } = await withClaims(t, 'db')
  await nomad.faults.add({ rpc: 'ControllerUnpublishVolume', code: 'INTERNAL', message: 'busy', times: 1 })
  await button(page, /^Release/).click()
  await shows(page, '#notice', /Not released: "db".*stuck.*busy/)
  await shows(page, '#problems', /stuck claim.*db.*busy.*Retry/)

  await nomad.faults.add({ rpc: 'ControllerUnpublishVolume', delayMs: 60_000 })
  await button(page, /^Retry/).click()
  await shows(page, '#notice', 'Releasing')
  await shows(page, '#claims', /Working….*unpublishing/)
  await nomad.faults.clear()
  await shows(page, '#notice', 'Released "db"')

  await nomad.call('PUT /v1/jobs', claimJob('web', 'db'))
  await button(page, /^Release web/).click()
  await shows(page, '#notice', 'The job "web" took "db" again')
  t.same(await violations(page), [])
})

t.test('a fault shows its ID and all that it does', async (t) => {
  const { nomad, page } = await withClaims(t)
  await nomad.faults.add({ rpc: 'CreateVolume', message: 'pool is full', delayMs: 20 })
  await nomad.faults.add({ rpc: 'DeleteVolume', delayMs: 0 })
  await nomad.faults.add({ path: '/v1/jobs', status: 429, skip: 2 })
  await shows(page, '#faults', 'fault-3')
  t.same(await violations(page), [])
  t.match(await page.locator('#faults li').allTextContents(), [
    /fault-1CreateVolume waits 20 ms, then fails with UNAVAILABLE: pool is full/,
    /fault-2DeleteVolume does nothing/,
    /fault-3.v1.jobs answers 429.*Skips 2 more/,
  ])
})

t.test('a long list says that it is cut short, and search finds the rest', async (t) => {
  const { nomad, page } = await withClaims(t, ...Array.from({ length: 230 }, (_, number) => `data-${1000 + number}`))
  await nomad.send('GET /v1/jobs')
  await shows(page, '#claims', 'Showing 200 of 230 claims')
  await search(page, 'DATA-1229')
  await shows(page, '#claims-title', /^Claims 1$/)
  await shows(page, '#claims', 'data-1229')
  t.same(await violations(page), [])
  await search(page, '')
  await page.locator('#claims').getByRole('button', { name: 'Show more' }).click()
  await shows(page, '#claims', /data-1000.*data-1229/)
  t.equal(await page.locator('#claims li').count(), 230)

  const press = async (key: string) => {
    await page.keyboard.press(key)
    return page.evaluate<string>('document.activeElement.ariaLabel ?? document.activeElement.textContent')
  }
  await page.getByRole('searchbox').focus()
  const stops = []
  while (stops.length < 40 && stops.at(-1) !== 'The entries') stops.push(await press('Tab'))
  t.equal(stops.at(-1), 'The entries', 'Tab passes each list in one step')
  await page.getByRole('group', { name: 'The claims' }).focus()
  t.same(
    [
      await press('ArrowDown'),
      await press('ArrowDown'),
      await press('ArrowDown'),
      await press('ArrowUp'),
      await press('Tab'),
    ],
    ['data-1000', 'Release direct claim on data-1000', 'data-1001', 'Release direct claim on data-1000', 'The jobs'],
  )
  await page.getByRole('link', { name: 'Skip to the journal' }).press('Enter')
  t.equal(await page.locator(':focus').getAttribute('id'), 'journal-title')
})

t.test('old data is marked, and the mark goes when the emulator is back', async (t) => {
  const first = await startWorld(t)
  const page = await visit(t, first.address)
  await shows(page, '#plugins', 'sim')
  await first.faults.add({ path: '/_mock/overview', delayMs: 60_000 })
  await shows(page, '#problem', /slow to answer.*out of date/)
  await first.close()
  await shows(page, '#problem', 'does not answer')
  await button(page, 'Add fault').click()
  await shows(page, '#notice', 'Adding the fault failed')

  t.same(await violations(page), [])
  await startWorld(t, { port: Number(new URL(first.address).port) })
  await gone(page, '#problem')
  await gone(page, '#notice p')
  t.pass('both warnings have cleared')
})

t.test('with ACLs on it asks for a token, signs out, and explains a reset that takes the token', async (t) => {
  await withCommand(['--acl'], async ({ address }) => {
    const root = { address, token: (await call({ address }, 'PUT /v1/acl/bootstrap')).SecretID }
    const page = await visit(t, address)
    const signIn = async (token: string) => {
      await page.getByLabel('Token').fill(token)
      await button(page, 'Sign in').click()
    }
    await signIn((await call(root, 'POST /_mock/tokens', { preset: 'csi-viewer' })).secret)
    await shows(page, '#problem', 'management')
    t.same(await violations(page), [])
    await signIn(root.token)
    await shows(page, '#plugins', 'sim.csi.example.com')
    await button(page, 'Sign out').click()
    await gone(page, '#plugins')

    await signIn(root.token)
    await button(page, 'Reset').click()
    await shows(page, '#sign-in', /removed your token.*nomad acl bootstrap/)
    await signIn((await call({ address }, 'PUT /v1/acl/bootstrap')).SecretID)
    await shows(page, '#plugins', 'sim.csi.example.com')
  })
})

t.test('the whole journal can be searched, and a selection outlasts new requests', async (t) => {
  const { nomad, page } = await withClaims(t)
  await nomad.send(`GET /v1/job/${encodeURIComponent('données')}`)
  await shows(page, '#journal .hint', 'has no job "données"')
  await page.locator('#journal .hint').selectText()
  for (let number = 0; number < 210; number++) await nomad.create(`data-${number}`)
  await shows(page, '#volumes-title', '210')
  await shows(page, '#journal', 'Paused while text is selected')
  t.match(await page.evaluate('String(getSelection())'), 'has no job "données"')

  await page.evaluate('getSelection().empty()')
  await shows(page, '#journal', 'Showing 200 of')
  await search(page, 'données')
  await shows(page, '#journal-title', /^Journal 1$/)
  await search(page, 'data-7/')
  await page.locator('#journal summary', { hasText: /CreateVolume data-7 $/ }).click()
  t.same(await violations(page), [])
  t.match(await page.locator('#journal details[open]').innerText(), '"name": "data-7"')
})

t.test('names are text, and secrets stay away', async (t) => {
  const { nomad, page } = await withClaims(t)
  const name = '<script>alert(1)<img\tsrc=x\tonerror=alert(1)>'
  await nomad.create(name, { Secrets: { password: 'hunter2' } })
  await nomad.nodes.put(name)
  await nomad.claims.add({ volume: name, mode: 'write', node: name })
  await nomad.call('PUT /v1/jobs', claimJob(name, name))
  await nomad.call('PUT /v1/volumes/snapshot', { Snapshots: [{ SourceVolumeID: name, Name: name }] })
  await nomad.call('PUT /v1/var/db', { Items: { Name: 'hunter2' } })
  await shows(page, '#journal', 'PUT /v1/var/db')
  async function inspect(...parts: string[]) {
    for (const part of ['problems', 'hazards', 'jobs', 'claims', 'snapshots', 'journal', ...parts]) {
      await shows(page, `#${part}`, '<script>alert(1)')
    }
    t.equal(await page.locator('main script, main img').count(), 0)
    t.notMatch(await page.content(), 'hunter2')
  }
  await inspect('volumes', 'nodes')
  await page.locator('#volumes a').click()
  await inspect('volume')
})

t.test('a busy world is readable on a laptop and on a phone', async (t) => {
  const nomad = await startWorld(t, { seed: 1, scenario: packageFile('examples/scenario/world.yaml') })
  await nomad.clock.freeze()
  await nomad.nodes.put('node-2', { hostVolumes: { certs: { path: '/etc/ssl/certs', readOnly: true } } })
  const { Job: backup } = claimJob('backup', 'uploads', { AccessMode: 'multi-node-multi-writer' })
  backup.TaskGroups[0].Update = null
  await nomad.call('PUT /v1/jobs', claimJob('web', 'uploads', { count: 2, AccessMode: 'multi-node-multi-writer' }))
  await nomad.call('PUT /v1/jobs', { Job: { ...backup, Type: 'batch', Periodic: { Specs: ['0 3 * * *'] } } })
  await nomad.call('PUT /v1/jobs', claimJob('report', 'postgres'))
  await nomad.faults.add({ rpc: 'CreateVolume', code: 'DEADLINE_EXCEEDED', takesEffect: true, times: 3 })
  await nomad.clock.advance('2s')
  await nomad.create('cache')
  await nomad.call('PUT /v1/volumes/snapshot', { Snapshots: [{ SourceVolumeID: 'uploads', Name: 'monday' }] })
  for (let poll = 0; poll < 14; poll++) {
    await nomad.clock.advance('1s')
    await nomad.send('GET /v1/job/report/allocations')
  }
  const page = await visit(t, nomad.address)
  await shows(page, '#journal', '14 times')
  await shows(page, '#problems', /blocked job.*report.*leak.*vol-cache/)
  await shows(page, '#host-volumes', /certs.*node-2.*static/)
  await page.setViewportSize({ width: 1280, height: 1000 })
  await screenshot(page, 'dashboard', false) // docs/dashboard.png

  await nomad.faults.clear()
  const [input, output] = ['input', 'output'].map((end) => `customer-facing-analytics-warehouse-production-eu-${end}`)
  for (const id of [input, output]) await nomad.create(id)
  const body = claimJob('customer-facing-analytics-warehouse-nightly-transformation', input, { ReadOnly: true })
  const { Volumes } = body.Job.TaskGroups[0]
  Volumes.out = { ...Volumes.data, Name: 'out', Source: output, ReadOnly: false }
  await nomad.call('PUT /v1/jobs', body)
  await nomad.exits.add({ job: 'backup', after: '90s' })
  await shows(page, '#claims', /eu-input.*reads.*eu-output.*writes/)
  await shows(page, '#rules', 'exits with 0 after 90s')

  for (const [width, colorScheme] of [
    [1280, 'dark'],
    [768, 'light'],
    [360, 'light'],
  ] as const) {
    await page.setViewportSize({ width, height: 800 })
    await page.emulateMedia({ colorScheme })
    for (const view of ['region', 'volume']) {
      if (view === 'volume') await page.locator('#volumes').getByRole('link', { name: 'postgres' }).first().click()
      await shows(page, '#journal li', 'PUT /v1/jobs')
      await screenshot(page, `${view}-${width}-${colorScheme}`)
      t.same([...(await layoutFaults(page)), ...(await violations(page))], [], `${view}, ${width} px, ${colorScheme}`)
    }
    await page.goBack()
  }
})
