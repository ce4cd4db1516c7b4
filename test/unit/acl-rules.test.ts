import fc from 'fast-check'
import t from 'tap'
import type { Capability } from '../../src/domain/acl/capabilities.ts'
import { allowsIn, allowsLevel, allowsSomewhere, decidingLabel, mergeRules } from '../../src/domain/acl/grants.ts'
import { parseRules } from '../../src/domain/acl/parse-rules.ts'
import { Refusal } from '../../src/domain/refusal.ts'

const grantsOf = (...policies: string[]) => mergeRules(policies.map(parseRules))

t.test('the closest label decides', async (t) => {
  const closest = (...labels: string[]) =>
    decidingLabel(grantsOf(...labels.map((label) => `namespace "${label}" {}`)).namespaces, 'prod-api')
  t.equal(closest('*', 'prod-api', 'prod-api*'), 'prod-api')
  t.equal(closest('*', '*-api', 'prod-*'), 'prod-*')
  t.equal(closest('prod*', '*-api'), 'prod*')
  t.equal(closest('*-api', 'prod*'), 'prod*')
  t.equal(closest('p*d*a*i', 'prod-api*i'), 'p*d*a*i')
  t.equal(closest('prod', 'dev-*'), undefined)
})

t.test('a refusal says how to mend the rules', async (t) => {
  t.throws(() => parseRules('namespace "a" { capabilities = ["csi-write-volumes"] }'), {
    hint: /did you mean "csi-write-volume"\?/,
  })
  t.throws(() => parseRules('plugins { policy = "read" } node { policy = "read" }'), {
    hint: /did you mean "plugin"\?/,
  })
  t.throws(() => parseRules('\uFEFFnode { policy = "read" }'), { hint: /byte order mark/ })
})

const CAPABILITIES: Capability[] = ['read-job', 'csi-read-volume', 'csi-write-volume', 'csi-register-plugin']
const label = fc.constantFrom('*', 'a', 'a*', '*b', 'ab', 'a*b', 'b')
const area = fc.constantFrom('node', 'agent', 'plugin')
const namespaceBlock = fc
  .tuple(label, fc.constantFrom('', 'read', 'write', 'scale', 'deny'), fc.subarray(CAPABILITIES))
  .map(([name, level, named]) => `namespace "${name}" { policy = "${level}" capabilities = ${JSON.stringify(named)} }`)
const areaBlock = fc.tuple(area, fc.constantFrom('read', 'write', 'deny')).map(([a, l]) => `${a} { policy = "${l}" }`)
const policies = fc.array(fc.oneof(namespaceBlock, areaBlock), { maxLength: 6 })

/** Every question that can be put to the policies, answered. */
function answers(texts: string[]): boolean[] {
  const grants = grantsOf(...texts)
  const inNamespaces = [[], ...CAPABILITIES.map((capability) => [capability])].flatMap((anyOf) => [
    allowsSomewhere(grants.namespaces, anyOf),
    ...['a', 'ab', 'axb', 'b', 'c', '*'].map((namespace) => allowsIn(grants.namespaces, namespace, anyOf)),
  ])
  const inAreas = (['node', 'agent', 'plugin'] as const).flatMap((name) =>
    (['list', 'read', 'write'] as const).map((level) => allowsLevel(grants, name, level)),
  )
  return [...inNamespaces, ...inAreas]
}

t.test('adding a deny never grants anything', async (t) => {
  const deny = fc.oneof(
    label.map((name) => `namespace "${name}" { policy = "deny" }`),
    label.map((name) => `namespace "${name}" { capabilities = ["deny", "read-job"] }`),
    area.map((name) => `${name} { policy = "deny" }`),
  )
  let takenAway = 0
  const grantsNothing = (texts: string[], denial: string) => {
    const [before, after] = [answers(texts), answers([...texts, denial])]
    if (before.some((allowed, question) => allowed && !after[question])) takenAway += 1
    return after.every((allowed, question) => !allowed || before[question])
  }
  fc.assert(fc.property(policies, deny, grantsNothing), { seed: 1, numRuns: 500 })
  t.ok(takenAway > 50, 'and the denials did take rights away')
})

t.test('the order of policies does not matter', async (t) => {
  const sameReversed = (texts: string[]) => String(answers(texts)) === String(answers(texts.toReversed()))
  t.equal(fc.check(fc.property(policies, sameReversed), { seed: 1, numRuns: 300 }).counterexample, null)
})

t.test('damaged rules either parse or are refused with 400', async (t) => {
  const words = `namespace "a" { policy = "read" capabilities = [ "read-job" ] variables { path "x" { } } }`.split(' ')
  const word = fc.constantFrom(...words, '', 'node', '1', '__proto__', '"constructor"')
  const damage = fc.array(fc.tuple(fc.nat(words.length), word), { maxLength: 3 })
  const parsesOrRefuses = (changes: [number, string][]) => {
    try {
      mergeRules([parseRules(Object.assign([...words], Object.fromEntries(changes)).join(' '))])
      return true
    } catch (error) {
      return error instanceof Refusal && error.status === 400 && error.hint !== ''
    }
  }
  t.equal(fc.check(fc.property(damage, parsesOrRefuses), { seed: 1, numRuns: 3000 }).counterexample, null)
})
