import fc from 'fast-check'
import t from 'tap'
import { includesText, splitText } from '../../src/lang/substrings.ts'

t.test('a long separator splits a text as String.split does', async (t) => {
  const piece = fc.constantFrom('a'.repeat(130), `${'a'.repeat(129)}b`, 'ab'.repeat(65))
  const joined = (minLength: number, maxLength: number) =>
    fc.array(piece, { minLength, maxLength, size: 'max' }).map((pieces) => pieces.join(''))
  const agrees = fc.property(joined(0, 40), joined(2, 4), (text, separator) => {
    const isSame = splitText(text, separator).join('|') === text.split(separator).join('|')
    return isSame && includesText(text, separator) === text.includes(separator)
  })
  t.doesNotThrow(() => fc.assert(agrees, { seed: 1, numRuns: 500 }))
})
