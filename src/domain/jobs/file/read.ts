// From the text of a job file to the JSON that a client submits. Load it on first use: it brings HCL 2 with it.
import { Budget } from '../../../lang/budget.ts'
import { attributesOf, contentOf, headOf, soleBlock, type Schema } from '../../../lang/hcl2/body.ts'
import { Diagnostic, limitedAt, type SourceFile } from '../../../lang/hcl2/diagnostic.ts'
import { standardFunctions, type Host } from '../../../lang/hcl2/functions/index.ts'
import { parseHcl2 } from '../../../lang/hcl2/parse.ts'
import { withName, type Scope } from '../../../lang/hcl2/scope.ts'
import type { Attribute, Body, Name } from '../../../lang/hcl2/syntax.ts'
import { job } from './blocks/job.ts'
import { decodeBlock } from './decode.ts'
import { fillInherited } from './inheritance.ts'
import type { Struct } from './schema.ts'
import { assignmentOf, declaredVariables, variableValues, withLocals, type Given } from './variables.ts'

const TOP_LEVEL: Schema = {
  attributes: [],
  blocks: new Map(Object.entries({ job: true, locals: false, variable: true, variables: false })),
}

export interface JobFileOptions extends Host {
  /** A variable file, in HCL or JSON. What it sets and the job does not declare has no effect. */
  variables?: SourceFile
  /** Values from elsewhere, for the variables that the variable file does not set. */
  given?: Given
  /** Fills in the defaults, as Nomad's Go client does. */
  canonical?: boolean
}

export interface JobFile {
  /** In the client's shape, where a field that is not set is null. Nothing in it is validated. */
  job: Struct
  variableNames: string[]
  /** What the variable file sets and the job does not declare. Nomad's CLI refuses these, and its API does not. */
  undeclared: Name[]
}

/** Throws a `Diagnostic` for the first mistake. */
export function readJobFile(file: SourceFile, options: JobFileOptions): JobFile {
  const { variables, given, canonical = false, ...host } = options
  const budget = new Budget('the job file')
  const base = { budget, functions: standardFunctions(host, budget) }
  const { blocks } = contentOf(parseHcl2(file, budget), TOP_LEVEL)
  const declared = declaredVariables(blocks, base)
  const assigned = variables ? attributesOf(parseVariables(variables, base)) : []
  const inFile = givenIn(assigned, base)
  const values = variableValues(declared, (variable) => inFile(variable) ?? given?.(variable), base)
  const scope = withLocals(blocks, withName(base, 'var', values))

  const written = soleBlock(blocks.filter(({ type }) => type.text === 'job'))
  if (!written) throw new Diagnostic(undefined, 'Missing job block', 'A job block is required')
  const decoded = decodeBlock(job, { ...written, scope }, canonical)
  if (canonical) limitedAt(headOf(written), () => fillInherited(decoded, budget))
  const names = new Set(declared.map(({ name }) => name.text))
  const undeclared = assigned.map(({ name }) => name).filter(({ text }) => !names.has(text))
  return { job: decoded, variableNames: [...names], undeclared }
}

function parseVariables(file: SourceFile, { budget }: Scope): Body {
  try {
    return parseHcl2(file, budget)
  } catch (error) {
    if (error instanceof Diagnostic) error.lead = 'unable to parse var content: '
    throw error
  }
}

function givenIn(assigned: Attribute[], scope: Scope): Given {
  const expressions = new Map(assigned.map(({ name, value }) => [name.text, value]))
  return ({ name }) => {
    const expression = expressions.get(name.text)
    return expression && assignmentOf(expression, scope)
  }
}
