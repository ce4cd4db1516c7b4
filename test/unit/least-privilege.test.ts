import fc from 'fast-check'
import t from 'tap'
import { AskedRights, MOST_PAIRS, MOST_RETIRED } from '../../src/cluster/acl/asked-rights.ts'
import { mergeRules } from '../../src/domain/acl/grants.ts'
import { leastPrivilege } from '../../src/domain/acl/least-privilege.ts'
import { parseRules } from '../../src/domain/acl/parse-rules.ts'
import { isGranted, policyOf, type Clause, type Right } from '../../src/domain/acl/rights.ts'

const inNamespace = (label: string, ...anyOf: string[]): Right => ({ block: 'namespace', label, anyOf })

const CHOICES = [
  [],
  ['csi-list-volume', 'csi-read-volume', 'csi-mount-volume', 'list-jobs'],
  ['csi-read-volume', 'csi-mount-volume', 'read-job'],
  ['csi-mount-volume'],
  ['list-jobs'],
  ['read-job'],
  ['register-job', 'submit-job'],
  ['deregister-job', 'purge-job', 'submit-job'],
  ['purge-job', 'submit-job'],
]

const rightsIn = (...labels: string[]) =>
  fc.array(
    fc.oneof(
      fc
        .tuple(fc.constantFrom(...labels), fc.constantFrom(...CHOICES))
        .map(([label, anyOf]) => inNamespace(label, ...anyOf)),
      fc.constantFrom<Right>(
        { block: 'plugin', level: 'list' },
        { block: 'plugin', level: 'read' },
        { block: 'node', level: 'read' },
        { block: 'node', level: 'write' },
        { block: 'host_volume', label: 'h', anyOf: ['mount-readonly', 'mount-readwrite'] },
      ),
    ),
  )

function allows(clauses: Clause[], rights: Right[]): boolean {
  const grants = mergeRules([parseRules(policyOf(clauses))])
  return rights.every((right) => isGranted(grants, right))
}

/** Each policy that has one right fewer. */
function weakenings(clauses: Clause[]): Clause[][] {
  return clauses.flatMap((clause, position) => {
    if ('level' in clause) return [clauses.toSpliced(position, 1)]
    return clause.capabilities.map((_, at) =>
      clauses.with(position, { ...clause, capabilities: clause.capabilities.toSpliced(at, 1) }),
    )
  })
}

t.test('the policy is enough, and has no right to spare', async (t) => {
  const isLeast = (rights: Right[]) => {
    const clauses = leastPrivilege(rights)
    return allows(clauses, rights) && weakenings(clauses).every((weaker) => !allows(weaker, rights))
  }
  t.equal(fc.check(fc.property(rightsIn('a', 'b'), isLeast), { seed: 1, numRuns: 300 }).counterexample, null)
})

t.test('a right that was asked for in * holds in every namespace', async (t) => {
  const holdsEverywhere = (rights: Right[]) => {
    const spread = rights.flatMap((right) =>
      'label' in right && right.label === '*' ? ['a', 'b', 'c'].map((label) => ({ ...right, label })) : right,
    )
    return allows(leastPrivilege(rights), spread)
  }
  t.equal(
    fc.check(fc.property(rightsIn('a', 'b', '*'), holdsEverywhere), { seed: 1, numRuns: 300 }).counterexample,
    null,
  )
  t.strictSame(leastPrivilege([inNamespace('*', 'read-job'), inNamespace('a', 'read-job')]), [
    { block: 'namespace', label: '*', capabilities: ['read-job'] },
  ])
})

t.test('the record of asked rights is bounded, and repeats take no room', async (t) => {
  const asked = new AskedRights()
  for (let number = 0; number < MOST_PAIRS; number++) asked.add('a', inNamespace(`n${number}`, 'read-job'))
  asked.add('a', inNamespace('n0', 'read-job'))
  asked.add('a', inNamespace('no such name', 'read-job'))
  t.equal(asked.overflowed, false)
  asked.add('b', inNamespace('n0', 'read-job'))
  t.equal(asked.overflowed, true)
  t.equal(asked.by().length, MOST_PAIRS)
  asked.clear()
  t.strictSame([asked.overflowed, asked.by()], [false, []])
})

t.test('deleted tokens make room, and what they asked for stays in the sum', async (t) => {
  const asked = new AskedRights()
  const last = MOST_PAIRS
  asked.add('lives', inNamespace('kept', 'read-job'))
  for (let number = 0; number <= last; number++) {
    asked.add(`token-${number}`, inNamespace(number === 0 ? 'first' : 'others', 'read-job'))
    asked.retire(`token-${number}`)
  }
  t.equal(asked.overflowed, false)
  t.strictSame(asked.by('lives'), [inNamespace('kept', 'read-job')])
  t.equal(asked.by(`token-${last - MOST_RETIRED + 1}`).length, 1)
  t.equal(asked.by(`token-${last - MOST_RETIRED}`).length, 0)
  t.strictSame(
    asked.by(),
    ['kept', 'first', 'others'].map((label) => inNamespace(label, 'read-job')),
  )
})
