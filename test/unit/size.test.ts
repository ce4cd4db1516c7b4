import t from 'tap'
import { parseSize } from '../../src/lang/size.ts'

t.test('units are decimal, or binary with an i', async (t) => {
  const sizes = { '12': 12, '200M': 200e6, '1 GB': 1e9, '1.5kb': 1500, '10GiB': 10 * 2 ** 30, '1,024 Ki': 2 ** 20 }
  for (const [text, bytes] of Object.entries(sizes)) t.equal(parseSize(text), bytes, text)
})

t.test('anything else is refused by name', async (t) => {
  for (const text of ['', ',', ',.', '-1G', 'GiB', '1 gallon']) t.throws(() => parseSize(text), /is not a size/, text)
  t.throws(() => parseSize('8EiB'), /too large/)
})
