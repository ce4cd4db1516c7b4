// For `node --test`: a dot for each assertion, each failure's name as it comes in, then those in full, and the totals.
import { relative } from 'node:path'
import { stdout } from 'node:process'
import { dot } from 'node:test/reporters'

export default async function* report(events) {
  const totals = []
  const titles = []
  async function* watched() {
    for await (const event of events) {
      const { type, data } = event
      if (type === 'test:diagnostic' && !data.file) totals.push(`# ${data.message}\n`)
      if (type === 'test:start') titles[data.nesting] = data.name
      // Assertions wait for the files before theirs to be reported, but the end of a file is told at once.
      if (type === 'test:complete' && data.name === data.file && !data.details.passed)
        announce(relative('.', data.file))
      if (type === 'test:fail' && data.details.type !== 'suite') announce(titles.slice(0, data.nesting + 1).join(' > '))
      yield event
    }
  }
  yield* dot(watched())
  yield* totals
}

function announce(name) {
  stdout.write(`\nFAILED ${name}\n`)
}
