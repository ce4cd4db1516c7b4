// What the dashboard tells of a world: time, one volume's story, and states that are easy to get wrong.
import t, { type Test } from 'tap'
import type { MockOptions } from '../../src/index.ts'
import { button, gone, layoutFaults, screenshot, search, shows, violations, visit } from '../support/browser.ts'
import { hostJob } from '../support/host-volumes.ts'
import { claimJob } from '../support/jobs.ts'
import { startDriver } from '../support/real-driver.ts'
import { startWorld } from '../support/world.ts'

const SECOND = 1e9
const clock = { set: '2030-01-01T00:00:00Z', frozen: true }

async function start(t: Test, scenario: object = {}, options: MockOptions = {}) {
  const nomad = await startWorld(t, { ...options, scenario: { clock, ...scenario } })
  const run = ({ Job }: { Job: any }, group = {}, job = {}) =>
    nomad.call('PUT /v1/jobs', { Job: { ...Job, TaskGroups: [{ ...Job.TaskGroups[0], ...group }], ...job } })
  const snapshot = async (SourceVolumeID: string, Name: string): Promise<string> =>
    (await nomad.call('PUT /v1/volumes/snapshot', { Snapshots: [{ SourceVolumeID, Name }] })).Snapshots[0].ID
  return { nomad, run, snapshot, page: await visit(t, nomad.address) }
}

t.test('the clock says what is due, and its buttons move it', async (t) => {
  const { nomad, run, page } = await start(t, { volumes: [{ id: 'db' }] }, { lag: '1s' })
  await run(claimJob('web', 'db'))
  await shows(page, '#clock', /in 1s.*web.*00:00:01.*frozen/)
  await shows(page, '#problems', 'listed under Clock')
  await screenshot(page, 'due')
  t.same(await violations(page), [])

  await button(page, 'Next').click()
  await shows(page, '#conditions', '00:00:01')
  await button(page, 'Settle').click()
  await shows(page, '#claims', 'web.app[0]')
  await shows(page, '#clock', 'No work is due')

  await page.getByLabel('Advance by').fill('soon')
  await button(page, 'Advance').click()
  await shows(page, '#notice', /Advancing the clock failed.*soon/)
  await page.getByLabel('Advance by').fill('2d')
  await page.keyboard.press('Enter')
  await shows(page, '#conditions', '2030-01-03')
  await button(page, 'Unfreeze').click()
  await shows(page, '#notice', 'runs on from')
  t.equal((await nomad.clock.get()).frozen, false)
  await button(page, /^Freeze/).click()
  await shows(page, '#conditions', 'frozen')
})

t.test('in lockstep it says that the tool moves the clock, and its own polling does not', async (t) => {
  const { nomad, run, page } = await start(t, { volumes: [{ id: 'db' }] }, { lockstep: true })
  await run(claimJob('web', 'db'))
  await shows(page, '#conditions', 'lockstep')
  await shows(page, '#clock', /evaluate job web.*when your tool waits/)
  for (let poll = 0; poll < 2; poll++) await page.waitForResponse(/overview\?/)
  t.has(await nomad.clock.get(), { now: clock.set })
})

t.test("a volume's story has its own URL", async (t) => {
  const { nomad, run, snapshot, page } = await start(t, {}, { plugins: { aws: 'ebs' } })
  const create = (id: string, fields = {}) => nomad.create(id, { PluginID: 'aws', ...fields })
  await create('db')
  await run(claimJob('web', 'db'))
  const SnapshotID = await snapshot('db', 'nightly')
  await search(page, '"db"')
  await shows(page, '#snapshots', /nightly.*db.*pending/)
  await shows(page, '#hazards', /snapshot under a writer.*db/)

  await page.locator('#snapshots').getByRole('link', { name: 'db' }).click()
  t.equal(new URL(page.url()).search, '?volume=db')
  await page.reload()
  await shows(page, '#volume', /Disk.*vol-.*aws.*Attached to.*node-1.*Written to this volume/)
  await shows(page, '#claims', 'web.app[0]')
  await shows(page, '#jobs', 'web')
  await shows(page, '#journal', /CreateSnapshot.*job web.*NodePublishVolume.*CreateVolume/)
  await button(page, 'Next').click()
  await shows(page, '#snapshots', 'ready')

  await create('restored', { SnapshotID })
  await shows(page, '#volume', /Copied to.*restored/)
  await screenshot(page, 'story')
  t.same([...(await layoutFaults(page)), ...(await violations(page))], [])
  await page.getByRole('link', { name: 'restored' }).click()
  await shows(
    page,
    '#volume',
    new RegExp(`snapshot ${SnapshotID} of db.*Written to db, which has been written to since`),
  )
  await shows(page, '#snapshots', 'No snapshots')

  await nomad.call('DELETE /v1/volume/csi/restored')
  await shows(page, '#volume', 'its disk is still in storage')
  await shows(page, '#problems', 'leak')
  t.same(await violations(page), [])
  await nomad.create('restored', { PluginID: 'aws', SnapshotID })
  await nomad.call('DELETE /v1/volume/csi/restored/delete')
  await shows(page, '#volume', /No such volume is registered\./)
  await shows(page, '#journal', /DeleteVolume.*CreateVolume/)
  await page.getByRole('link', { name: 'Back to the whole region' }).click()
  await shows(page, '#plugins', 'aws')
})

t.test('the journal names what a request is about, and the search covers it and outlasts a reload', async (t) => {
  const { nomad, run, page } = await start(t, { nodes: [{ name: 'node-1', hostVolumes: { 'data[0]': {} } }] })
  await nomad.exits.add({ job: 'api', stopsAfter: '3s' })
  await nomad.create('db', { Name: 'Übersicht' })
  await run(claimJob('api', 'db'))
  await run(hostJob('web', 'data', { PerAlloc: true }))
  await nomad.send(`GET /v1/jobs?prefix=${encodeURIComponent('café <x>')}`)
  await shows(page, '#journal', /prefix=café <x>.*job web.*job api/)
  await shows(page, '#host-volumes', /data\[0\].*web/)
  await shows(page, '#rules', /runs until it is stopped and takes 3s to obey a stop.*Applied once/)

  await search(page, 'übersicht')
  await page.getByLabel('Failures').check()
  await page.reload()
  await shows(page, '#volumes', 'Übersicht')
  await shows(page, '#jobs', 'No jobs match')
  await page.getByLabel('Failures').uncheck()
  await shows(page, '#journal-title', /^Journal 2$/)
  await shows(page, '#journal', /job api.*db.create/)
  t.same(await violations(page), [])
})

t.test('repeats are folded, and the latest answer is on top', async (t) => {
  const { nomad, run, page } = await start(t, { volumes: [{ id: 'db' }] })
  for (const id of ['one', 'two', 'three']) await run(claimJob(id, 'missing'))
  await nomad.faults.add({ path: '/v1/nodes', status: 503, skip: 1, times: 2 })
  for (let poll = 0; poll < 4; poll++) await nomad.send('GET /v1/nodes')
  await shows(page, '#journal-title', /^Journal 6$/)
  t.match(await page.locator('#journal li').allTextContents(), [
    /^200 00:00:00GET .v1.nodes/,
    /^5032 times 00:00:00GET .v1.nodes/,
    /^200 00:00:00GET .v1.nodes/,
    /PUT .v1.jobs job three/,
    /PUT .v1.jobs job two/,
    /PUT .v1.jobs job one/,
  ])
})

t.test('the search finds whatever a row shows, and in quotes only the whole name', async (t) => {
  const { nomad, run, page } = await start(t, { nodes: 2, volumes: [{ id: 'db' }, { id: 'db-2' }, { id: 'logs' }] })
  await run(claimJob('web', 'db', { node: 'node-1' }))
  await nomad.claims.add({ volume: 'db-2', mode: 'write', node: 'node-1' })
  const { allocation } = await nomad.claims.add({ volume: 'logs', mode: 'write', node: 'node-2' })
  await nomad.faults.add({ rpc: 'ControllerUnpublishVolume' })
  await nomad.claims.release(allocation)

  // Each search finds another number of claims than the last, which tells that its answer has come.
  const claimed = {
    'node-2': ['logs'],
    db: ['db', 'db-2'],
    stuck: ['logs'],
    'NODE-1': ['db', 'db-2'],
    '"db"': ['db'],
    none: [],
    web: ['db'],
  }
  for (const [text, volumes] of Object.entries(claimed)) {
    await search(page, text)
    await shows(page, '#claims-title', new RegExp(`^Claims ${volumes.length || ''}$`))
    t.strictSame(await page.locator('#claims h3').allTextContents(), volumes, text)
  }
})

t.test('a release names all its volumes, and no other allocation passes for its successor', async (t) => {
  const many = { capabilities: [{ accessMode: 'multi-node-multi-writer' }] }
  const volumes = [{ id: 'a' }, { id: 'b' }, { id: 'shared', ...many }]
  const { nomad, run, page } = await start(t, { nodes: 2, volumes })
  const job = claimJob('web', 'a')
  const { data } = job.Job.TaskGroups[0].Volumes
  await run(job, { Volumes: { data, more: { ...data, Name: 'more', Source: 'b' } } })
  await button(page, /^Release web/).click()
  await shows(page, '#notice', 'Released "a" and "b". The job "web" took "a" and "b" again')

  await run(
    claimJob('agent', 'shared', { AccessMode: 'multi-node-multi-writer' }),
    { Update: null },
    { Type: 'system' },
  )
  await button(page, /^Release agent/).click()
  await shows(page, '#notice span', /^Released "shared"\.$/)
  t.equal((await nomad.claims.list()).filter(({ volume }) => volume === 'shared').length, 1)
})

t.test('stopping and unknown allocations, a disconnected node and a drain are shown as such', async (t) => {
  const { nomad, run, page } = await start(t, { nodes: 3, volumes: ['slow', 'kept', 'stays'].map((id) => ({ id })) })
  await run(claimJob('slow', 'slow', { node: 'node-1' }), { ShutdownDelay: 60 * SECOND })
  await run(claimJob('kept', 'kept', { node: 'node-2' }), { Disconnect: { LostAfter: 3600 * SECOND, Replace: false } })
  await run(claimJob('stays', 'stays', { node: 'node-3' }), { Migrate: { MaxParallel: 0 } })
  await nomad.nodes.put('node-2', { status: 'down' })
  const { ID } = (await nomad.call('GET /v1/nodes')).find(({ Name }: any) => Name === 'node-3')
  await nomad.call(`PUT /v1/node/${ID}/drain`, { DrainSpec: { Deadline: 600 * SECOND } })

  await button(page, /^Release slow/).click()
  await shows(page, '#notice', /Not released: "slow". The allocation is stopping/)
  await shows(page, '#claims li', /slow.app\[0\].*stopping/)
  await shows(page, '#jobs tr', /slow.*1 stopping/)
  await shows(page, '#claims li', /kept.app\[0\].*unknown.*node disconnected/)
  await shows(page, '#nodes tr', /node-2.*disconnected.*2 unknown/)
  await shows(page, '#plugins', '3 healthy, 2 expected')
  await shows(page, '#nodes tr', /node-3.*draining.*deadline 2030-01-01 00:10:00/)
  await button(page, /^Release kept/).click()
  await shows(page, '#notice', /Not released: "kept".*node-2 is disconnected/)
  await screenshot(page, 'leaving')
  t.same([...(await layoutFaults(page)), ...(await violations(page))], [])

  await nomad.clock.advance('11m')
  await shows(page, '#nodes tr', /node-3.*ineligible/)
  await gone(page, '#jobs :text("stopping")')
})

t.test("a real driver's leaks and snapshots are shown, also when it is down", async (t) => {
  const driver = await startDriver(t)
  const { nomad, snapshot, page } = await start(t, {}, { plugins: { real: `unix://${driver.socket}` } })
  for (const id of ['db', 'gone']) await nomad.create(id, { PluginID: 'real' })
  await snapshot('db', 'nightly')
  await nomad.call('DELETE /v1/volume/csi/gone')
  await shows(page, '#problems', /leak.*vol-gone/)
  await shows(page, '#snapshots', /snap-nightly.*db.*ready.*real/)
  t.same(await violations(page), [])

  await driver.stop()
  await shows(page, '#snapshots', /snap-nightly.*db.*unlisted/)
  await shows(page, '#problems', /leak.*vol-gone/)
  await page.locator('#snapshots').getByRole('link', { name: 'db' }).click()
  await shows(page, '#volume', 'vol-db of the plugin real')
  await shows(page, '#snapshots', 'snap-nightly')
  t.same(await violations(page), [])
})
