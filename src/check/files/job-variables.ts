// Where a job's variables get their values: flags, variable files, and the environment.
import { assignmentOf, type Given, type Variable } from '../../domain/jobs/file/variables.ts'
import { Budget } from '../../lang/budget.ts'
import { withKey } from '../../lang/hcl/outline.ts'
import { attributesOf } from '../../lang/hcl2/body.ts'
import { parseHcl2 } from '../../lang/hcl2/parse.ts'
import type { Attribute } from '../../lang/hcl2/syntax.ts'
import type { Type } from '../../lang/hcl2/types.ts'
import { mapping, sequence, wholeNumber, type Value } from '../../lang/hcl2/values.ts'
import type { Source } from './source.ts'

/** As `nomad job run` takes them. */
export interface VariableOptions {
  vars: ReadonlyMap<string, string>
  varFiles: readonly Source[]
  env: NodeJS.ProcessEnv
}

/** The job file need not parse. */
export function declaredNames({ outline }: Source): Set<string> {
  return new Set(
    withKey(outline(), 'variable', 'variables').flatMap(({ labels, entries = [] }) =>
      labels.length > 0 ? labels : entries.map(({ key }) => key),
    ),
  )
}

/** Throws a `Diagnostic`. */
export function assignmentsIn({ file, text }: Pick<Source, 'file' | 'text'>): Attribute[] {
  return attributesOf(parseHcl2({ name: file, text }, new Budget('the variable file')))
}

/** A flag beats a file, and a file the environment. Throws a `Diagnostic`. */
export function givenBy(files: readonly Source[], { vars, env }: VariableOptions): Given {
  const scope = { budget: new Budget('the variables') }
  const inFiles = new Map(files.flatMap(assignmentsIn).map(({ name, value }) => [name.text, value]))
  return ({ name: { text: name }, type }) => {
    const inFile = vars.has(name) ? undefined : inFiles.get(name)
    if (inFile) return assignmentOf(inFile, scope)
    const text = vars.get(name) ?? env[`NOMAD_VAR_${name}`]
    if (text === undefined) return undefined
    const file = vars.has(name) ? `--var ${name}` : `NOMAD_VAR_${name}`
    if (typeof type === 'string') return { value: text, range: { file: { name: file, text }, start: 0, end: 0 } }
    const [written] = assignmentsIn({ file, text: `value = ${text}` })
    return written && assignmentOf(written.value, scope)
  }
}

/** A value for a variable that has none. What differs between the two attempts depends on the variable. */
export function placeholderFor({ name, type }: Variable, attempt: 0 | 1): ReturnType<Given> {
  const valueOf = (of: Type, nth: number): Value => {
    if (of === 'number') return wholeNumber(100 + nth)
    if (of === 'bool') return nth > 0
    if (typeof of === 'string') return `[[unset${nth}]]`
    if (of.kind === 'tuple')
      return sequence(
        'tuple',
        of.items.map((item) => valueOf(item, nth)),
      )
    if (of.kind === 'object')
      return mapping(
        'object',
        [...of.fields].map(([key, field]) => [key, valueOf(field, nth)]),
      )
    const item = valueOf(of.of, nth)
    return of.kind === 'map' ? mapping('object', [[`unset${nth}`, item]]) : sequence('tuple', [item])
  }
  return { value: valueOf(type, attempt), range: name.range }
}
