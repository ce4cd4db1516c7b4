// For `node --test`: a dot for each assertion, the failures in full, and the totals.
import { dot } from 'node:test/reporters'

export default async function* report(events) {
  const totals = []
  async function* notingTotals() {
    for await (const event of events) {
      if (event.type === 'test:diagnostic' && !event.data.file) totals.push(`# ${event.data.message}\n`)
      yield event
    }
  }
  yield* dot(notingTotals())
  yield* totals
}
