// Swagger UI. test/api/spec-examples.test.ts runs every example without a browser.
import t from 'tap'
import { button, screenshot, shows, visit } from '../support/browser.ts'
import { startWorld } from '../support/world.ts'

t.test("the API page finds a route, runs its example in the dashboard's region, and links back", async (t) => {
  const nomad = await startWorld(t)
  await nomad.regions.add('worker')
  const page = await visit(t, nomad.address, 'ui?region=worker')
  await page.getByRole('link', { name: 'API' }).click()
  await shows(page, '.info', 'This page acts on the region worker')
  const summaries = page.locator('.opblock-summary-description')
  t.match(await summaries.first().innerText(), /^(Create|Register) volumes/)
  await screenshot(page, 'api', false)

  async function tryOut(operation: string, search = operation, status = '200') {
    await page.locator('.operation-filter-input').fill(search)
    // The filter takes a moment, in which the last operation is still the only one.
    await page.locator(`.opblock[id$="-${operation}"]`).waitFor()
    await summaries.nth(1).waitFor({ state: 'detached' })
    await summaries.click()
    await button(page, 'Try it out').click()
    await button(page, 'Execute').click()
    await shows(page, '.live-responses-table .response .response-col_status', status)
  }
  await tryOut('createVolumes', 'Volumes storage CREATE')
  for (const operation of ['registerJob', 'scaleJob', 'revertJob']) await tryOut(operation, `put ${operation}`)
  await tryOut('claimVolume', 'post claimVolume', '201')
  await tryOut('deleteVolume')
  await tryOut('registerHostVolume', 'put registerHostVolume')
  t.match(await nomad.region('worker').journal.list(), { length: 7 }, 'a look-up of an ID is not listed')
  t.has(await nomad.region('worker').claims.list(), [{ volume: 'db' }, { volume: 'cache' }])
  t.strictSame(await nomad.journal.list(), [])
  t.equal(await page.locator('.errors-wrapper').count(), 0)
  t.equal(await page.getByRole('link', { name: 'Open the dashboard' }).getAttribute('href'), '/_mock/ui?region=worker')
})
