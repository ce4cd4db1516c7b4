// The HCL and filter parsers have their own properties, beside their unit tests.
import fc from 'fast-check'
import { isDeepStrictEqual } from 'node:util'
import t from 'tap'
import { formatDuration, parseDuration } from '../../src/lang/duration.ts'
import { InputError } from '../../src/lang/input-error.ts'
import { int64Of, MAX_INT64 } from '../../src/lang/int64.ts'
import { encodeJson } from '../../src/lang/json/encode.ts'
import { parseJson, plainJson } from '../../src/lang/json/parse.ts'
import { formatSize, parseSize } from '../../src/lang/size.ts'
import { readVolumeSpec } from '../../src/world/scenario/volume-spec.ts'
import { fuzzRuns, mutatedText } from '../support/mutations.ts'

const REFUSED = Symbol('refused')
const int64 = fc.bigInt({ min: -MAX_INT64, max: MAX_INT64 }).map(int64Of)

function outcome(parse: () => unknown, refusal: new (...args: any[]) => Error = InputError) {
  try {
    return parse()
  } catch (error) {
    if (error instanceof refusal) return REFUSED
    throw error
  }
}

function holds<T>(title: string, inputs: fc.Arbitrary<T>, property: (input: T) => boolean) {
  t.doesNotThrow(() => fc.assert(fc.property(inputs, property), fuzzRuns(2000)), title)
}

const textsOf = (...pieces: string[]) => fc.string({ unit: fc.constantFrom(...pieces) })

holds('JSON is refused exactly where JSON.parse refuses it', fc.json({ maxDepth: 3 }).chain(mutatedText), (text) => {
  const ours = outcome(() => plainJson(parseJson(text, { whole: true })))
  return (ours === REFUSED) === (outcome(() => JSON.parse(text), SyntaxError) === REFUSED)
})

holds(
  'JSON survives a round trip, compact or pretty',
  fc.tuple(
    fc.dictionary(
      fc.string({ unit: 'grapheme' }),
      fc.array(fc.oneof(int64, fc.string({ unit: 'binary' }), fc.boolean())),
      { noNullPrototype: true },
    ),
    fc.boolean(),
  ),
  ([value, pretty]) => isDeepStrictEqual(plainJson(parseJson(encodeJson(value, { pretty }))), { ...value }),
)

holds('a duration survives a round trip', int64, (nanos) => parseDuration(formatDuration(nanos)) === nanos)

holds(
  'a duration is refused, or fits 64 bits',
  textsOf('0', '1', '9999999', '.', '-', '+', 'h', 'm', 's', 'µ', 'n', ' '),
  (text) => {
    const nanos = outcome(() => parseDuration(text))
    return nanos === REFUSED || BigInt.asIntN(64, BigInt(nanos as number)) === BigInt(nanos as number)
  },
)

holds(
  'a size is refused, or fits 63 bits',
  textsOf('0', '1', '9999999', '.', ',', '-', 'G', 'i', 'B', 'e', 'k', ' '),
  (text) => {
    const bytes = outcome(() => parseSize(text))
    return bytes === REFUSED || BigInt.asUintN(63, BigInt(bytes as number)) === BigInt(bytes as number)
  },
)

holds(
  'a printed size reads back to within its rounding',
  fc.maxSafeNat(),
  (bytes) => Math.abs(Number(parseSize(formatSize(bytes))) - bytes) <= bytes * 0.06,
)

const SPEC =
  'type = "csi"\nid = "db"\ncapacity_min = "1G"\ncapability { access_mode = "x" }\nmount_options { mount_flags = ["a"] }\ntopology_request { required { topology { segments { a = 1 } } } }'
holds(
  'a volume spec is read or refused',
  mutatedText(SPEC),
  (text) => outcome(() => readVolumeSpec(text)) !== undefined,
)
