// One Chromium for a test file. Set SCREENSHOTS to a folder to keep pictures of the pages.
import { AxeBuilder } from '@axe-core/playwright'
import { execFileSync } from 'node:child_process'
import { chromium, type Page } from 'playwright-core'
import t, { type Test } from 'tap'
import { startWorld } from './world.ts'

const browser = await chromium.launch({
  executablePath: process.env.CHROMIUM_BIN ?? execFileSync('which', ['chromium'], { encoding: 'utf8' }).trim(),
  args: ['--disable-quic', '--disable-background-networking', '--disable-component-update', '--disable-sync'],
})
t.teardown(() => browser.close())
t.setTimeout(900_000)

/** On a loaded machine, Swagger UI alone can take half a minute to draw itself. */
const PATIENCE_MS = 90_000

/** The test fails if the page throws, or asks for anything from elsewhere. */
export async function visit(t: Test, address: string, path = 'ui'): Promise<Page> {
  const context = await browser.newContext({ viewport: { width: 1280, height: 800 } })
  context.setDefaultTimeout(PATIENCE_MS)
  const page = await context.newPage()
  page.on('pageerror', (error) => t.fail(`the page threw ${error}`))
  page.on('dialog', (dialog) => dialog.accept())
  await page.route(
    (url) => url.origin !== address,
    (route) => {
      t.fail(`the page asked for ${route.request().url()}`)
      return route.abort()
    },
  )
  t.teardown(() => context.close())
  await page.goto(`${address}/_mock/${path}`)
  return page
}

export async function screenshot(page: Page, name: string, fullPage = true) {
  if (process.env.SCREENSHOTS) await page.screenshot({ path: `${process.env.SCREENSHOTS}/${name}.png`, fullPage })
}

/** Waits for the text. A pattern's dot also matches the end of a line, and a failure tells what was there instead. */
export async function shows(page: Page, part: string, text: string | RegExp) {
  const hasText = typeof text === 'string' ? text : new RegExp(text, 's')
  try {
    await page.locator(part, { hasText }).first().waitFor()
  } catch (cause) {
    const found = await page.locator(part).allTextContents()
    throw new Error(`${part} does not show ${text}, but ${JSON.stringify(found)}`, { cause })
  }
}

export const gone = (page: Page, part: string) => page.locator(part).waitFor({ state: 'detached' })
export const button = (page: Page, name: string | RegExp) => page.getByRole('button', { name }).first()

export const search = (page: Page, text: string) => page.getByRole('searchbox').fill(text)

export async function violations(page: Page): Promise<string[]> {
  const found = await new AxeBuilder({ page }).analyze()
  return found.violations.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html}`))
}

/** What is wider than the window or its box, and each short word that is broken across lines. */
export function layoutFaults(page: Page): Promise<string[]> {
  return page.evaluate(`{
    const boxes = [document.documentElement, ...document.querySelectorAll('section, .scrolls')]
    const faults = boxes.filter((box) => box.scrollWidth > box.clientWidth).map((box) => 'too wide: ' + box.outerHTML.slice(0, 80))
    const texts = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT)
    for (let text; (text = texts.nextNode()); ) {
      if (text.parentElement.closest('.long, pre')) continue
      for (const word of text.data.matchAll(/\\p{L}{2,}/gu)) {
        const range = new Range()
        range.setStart(text, word.index)
        range.setEnd(text, word.index + word[0].length)
        if (range.getClientRects().length > 1) faults.push('broken: ' + word[0])
      }
    }
    faults
  }`)
}

export async function withClaims(t: Test, ...volumes: string[]) {
  const scenario = {
    volumes: volumes.map((id) => ({ id })),
    claims: volumes.map((volume) => ({ volume, mode: 'write' })),
  }
  const nomad = await startWorld(t, { scenario })
  return { nomad, page: await visit(t, nomad.address) }
}
