import { goQuote } from '../../../lang/go-text.ts'
import { compileRegexp } from '../../../lang/regexp.ts'
import { parseRequirement } from '../../../lang/version.ts'
import { NODE_VARIABLES } from '../../nodes/facts.ts'
import type { Affinity, Constraint, Spread } from '../blocks/placement.ts'
import { isNodeTest } from '../constraints.ts'
import { comparesAllocations } from '../distinct.ts'
import type { Job } from '../job.ts'
import { advised, numbered, repeats, type Problems } from './problem.ts'

type Preferences = Partial<Pick<Job, 'Affinities' | 'Spreads'>>

export function* constraintProblems(constraint: Constraint): Problems {
  const { LTarget, Operand } = constraint
  if (Operand === '') yield 'Missing constraint operand'
  if (Operand === 'distinct_hosts') return
  if (isNodeTest(Operand) || comparesAllocations(constraint)) yield* valueProblems('constraint', constraint)
  else yield `Unknown constraint type ${goQuote(Operand)}`

  if (LTarget === '') yield 'no attribute provided but is required by operator'
  else if (LTarget.startsWith('$')) yield* attributeProblems(LTarget)
}

function* attributeProblems(target: string): Problems {
  const isKnown = /^\$\{(attr|meta|device)\./.test(target) || NODE_VARIABLES.has(target.slice(2, -1))
  if (!target.startsWith('${')) yield `attribute ${goQuote(target)} is missing an opening brace`
  else if (!target.endsWith('}')) yield `attribute ${goQuote(target)} is missing a closing brace`
  else if (!isKnown) {
    const choices = [...NODE_VARIABLES.keys(), 'attr.KEY', 'meta.KEY'].map((name) => `\${${name}}`)
    yield advised(
      `unsupported attribute ${goQuote(target)}`,
      `In place of ${target}, write one of ${choices.join(', ')}.`,
    )
  }
}

function valueProblems(kind: 'constraint' | 'affinity', { Operand, RTarget }: Constraint): Problems {
  switch (Operand) {
    case 'regexp':
      return unparsed('Regular expression failed to compile: ', () => compileRegexp(RTarget))
    case 'version':
      return unparsed(`Version ${kind} is invalid: malformed constraint: `, () => parseRequirement(RTarget, Operand))
    case 'semver':
      return unparsed(`Semver ${kind} is invalid: Malformed constraint: `, () => parseRequirement(RTarget, Operand))
    case 'distinct_property':
      return allowedCountProblems(RTarget)
    case 'is_set':
    case 'is_not_set':
      return RTarget === '' ? [] : [`Operator ${goQuote(Operand)} does not support an RTarget`]
  }
  if (RTarget !== '') return []
  if (!Operand.startsWith('set_contains')) return [`Operator ${goQuote(Operand)} requires an RTarget`]
  return [`Set contains ${kind === 'affinity' ? 'operators require' : 'constraint requires'} an RTarget`]
}

function unparsed(prefix: string, parse: () => unknown): Problems {
  try {
    parse()
    return []
  } catch (error) {
    return [prefix + (error as Error).message]
  }
}

function* allowedCountProblems(count: string): Problems {
  const quoted = goQuote(count)
  if (/\D/.test(count)) {
    yield `Failed to convert RTarget ${quoted} to uint64: strconv.ParseUint: parsing ${quoted}: invalid syntax`
  } else if (/^0+$/.test(count)) {
    yield 'Distinct Property must have an allowed count of 1 or greater: 0 < 1'
  }
}

export function* preferenceProblems({ Affinities = null, Spreads = null }: Preferences, jobType: string): Problems {
  if (jobType === 'system') {
    if (Affinities) yield 'System jobs may not have an affinity block'
    if (Spreads) yield 'System jobs may not have a spread block'
  } else {
    yield* numbered('Affinity', Affinities, affinityProblems)
    yield* numbered('Spread', Spreads, spreadProblems)
  }
}

export function* affinityProblems(affinity: Affinity): Problems {
  const { LTarget, Operand, Weight } = affinity
  if (Operand === '') yield 'Missing affinity operand'
  if (isNodeTest(Operand) && !Operand.endsWith('_set')) yield* valueProblems('affinity', affinity)
  else yield `Unknown affinity operator ${goQuote(Operand)}`
  if (LTarget === '') yield 'No LTarget provided but is required'
  if (Weight === 0) yield 'Affinity weight cannot be zero'
  if (Math.abs(Weight) > 100) yield 'Affinity weight must be within the range [-100,100]'
}

function* spreadProblems({ Attribute, Weight, SpreadTarget }: Spread): Problems {
  if (Attribute === '') yield 'Missing spread attribute'
  if (Weight <= 0 || Weight > 100) yield 'Spread block must have a positive weight from 0 to 100'
  const isRepeated = repeats()
  let sum = 0
  for (const { Value, Percent } of SpreadTarget ?? []) {
    if (isRepeated(Value)) yield `Spread target value ${goQuote(Value)} already defined`
    if (Percent > 100) yield `Spread target percentage for value ${goQuote(Value)} must be between 0 and 100`
    sum += Percent
  }
  if (sum > 100) yield `Sum of spread target percentages must not be greater than 100%; got ${sum}%`
}
