import fc from 'fast-check'
import t from 'tap'
import { meets, NOBODY } from '../../src/domain/acl/caller.ts'
import { mergeRules } from '../../src/domain/acl/grants.ts'
import { leastPrivilege } from '../../src/domain/acl/least-privilege.ts'
import { parseRules } from '../../src/domain/acl/parse-rules.ts'
import { policyOf, type Right } from '../../src/domain/acl/rights.ts'
import type { VariableRight } from '../../src/domain/acl/variables.ts'
import { denied } from '../../src/domain/refusals/permission.ts'

const anyOf = fc.constantFrom
const PATHS = ['db', 'db/a', 'logs']
/** No rule can spell these out. */
const ODD_PATHS = ['/db', 'a"${b']
const RUNS = { seed: 1, numRuns: 400 }

const callerWith = (...policies: string[]) => ({ ...NOBODY, grants: mergeRules(policies.map(parseRules)) })
const onVariable = (namespace: string, path: string, capability: string) =>
  ({ block: 'variables', namespace, path, capability }) as VariableRight
const readJob = (label: string): Right => ({ block: 'namespace', label, anyOf: ['read-job'] })

const accessTo = (...paths: string[]) =>
  fc.tuple(anyOf('a', 'b'), anyOf(...paths), anyOf('read', 'write', 'destroy')).map((parts) => onVariable(...parts))
const access = accessTo(...PATHS)
const listing = fc.tuple(anyOf('a', 'b', '*'), anyOf('*', 'db*', 'db/*')).map((parts) => onVariable(...parts, 'list'))
const search = anyOf('a', 'b').map((namespace) => ({ ...onVariable(namespace, '*', 'list'), byAnyRule: true }))

/** What a request that asked for the right must be able to do: a list must show all that it covers. */
function spelledOut(right: Right): Right[] {
  const spread = (name: string) => (name === '*' ? ['a', 'b', 'c'] : [name])
  if (right.block === 'namespace') return spread(right.label).map(readJob)
  if (right.block !== 'variables' || right.capability !== 'list' || right.byAnyRule) return [right]
  const paths = PATHS.filter((path) => path.startsWith(right.path.slice(0, -1)))
  return spread(right.namespace).flatMap((namespace) => paths.map((path) => onVariable(namespace, path, 'list')))
}

t.test('the least-privilege policy allows all that was asked, and no other access to a variable', async (t) => {
  const rights = fc.array(fc.oneof(access, listing, search, anyOf('a', '*').map(readJob)))
  const isEnough = (asked: Right[]) => {
    const caller = callerWith(policyOf(leastPrivilege(asked)))
    return asked.flatMap(spelledOut).every((right) => meets(caller, right))
  }
  t.equal(fc.check(fc.property(rights, isEnough), RUNS).counterexample, null)

  for (const path of ODD_PATHS) t.ok(isEnough([onVariable('a', path, 'read')]), path)

  const grantsNoMore = (asked: VariableRight[], other: VariableRight) =>
    meets(callerWith(policyOf(leastPrivilege(asked))), other) ===
    asked.some((right) => String(Object.values(right)) === String(Object.values(other)))
  t.equal(fc.check(fc.property(fc.array(access), access, grantsNoMore), RUNS).counterexample, null)
})

t.test("the rule in a refusal's hint grants the right, and takes away nothing that the token had there", async (t) => {
  const block = fc
    .tuple(
      anyOf('a', 'a*', '*'),
      anyOf('', 'policy = "read"'),
      anyOf('*', 'db*', 'db', '*/a'),
      anyOf('read', 'write', 'deny'),
    )
    .map(
      ([name, policy, path, may]) =>
        `namespace "${name}" {\n${policy}\nvariables { path "${path}" { capabilities = ["${may}"] } } }`,
    )
  const remedyWorks = (policies: string[], right: VariableRight) => {
    const before = callerWith(...policies)
    fc.pre(!meets(before, right))
    const after = callerWith(...policies, denied(before, [right]).hint.split('Add: ')[1])
    const others = [
      readJob(right.namespace),
      ...['read', 'write'].map((may) => onVariable(right.namespace, right.path, may)),
    ]
    return meets(after, right) && others.every((other) => meets(after, other) || !meets(before, other))
  }
  t.equal(
    fc.check(fc.property(fc.array(block, { maxLength: 4 }), accessTo(...PATHS, ...ODD_PATHS), remedyWorks), RUNS)
      .counterexample,
    null,
  )
})
