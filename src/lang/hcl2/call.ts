import { InputError } from '../input-error.ts'
import { blaming, Diagnostic, didYouMean, type Range } from './diagnostic.ts'
import type { HclFunction, Scope } from './scope.ts'
import { startOf, type ExpressionOf } from './syntax.ts'
import { isSequence, sizeOf, type Value } from './values.ts'

type Call = ExpressionOf<'call'>

export function functionOf({ name, head, range }: Call, { functions }: Scope): HclFunction {
  if (!functions) throw new Diagnostic(range, 'Function calls not allowed', 'Functions may not be called here.')
  const found = functions.get(name)
  if (found) return found
  const detail = `There is no function named "${name}".${didYouMean(name, [...functions.keys()])}`
  throw new Diagnostic({ ...head, end: head.start + name.length }, 'Call to unknown function', detail)
}

/** `written` holds the value of each of the call's arguments. */
export function callFunction(called: HclFunction, call: Call, written: Value[], { budget }: Scope): Value {
  const { name, args, head, range } = call
  const rangeOf = (at: number): Range => startOf(args[Math.min(at, args.length - 1)] ?? call)
  if (!called.isLookup || call.expandsLast) for (const value of written) budget.spend(sizeOf(value))
  const values = call.expandsLast ? expanded(written, rangeOf(args.length)) : written

  const { parameters, rest } = called
  const missing = parameters[values.length]
  if (missing) {
    const detail = `Function "${name}" expects ${parameters.length} argument(s). Missing value for "${missing.name}".`
    throw new Diagnostic({ ...range, start: range.end - 1 }, 'Not enough function arguments', detail)
  }
  const read = values.map((value, at) => {
    const parameter = parameters[at] ?? rest
    if (!parameter) {
      const detail = `Function "${name}" expects only ${parameters.length} argument(s).`
      throw new Diagnostic(rangeOf(at), 'Too many function arguments', detail)
    }
    const detail = (problem: string): string => `Invalid value for "${parameter.name}" parameter: ${problem}.`
    return blaming(rangeOf(at), 'Invalid function argument', detail, () => {
      if (value === null && !parameter.takesNull) throw new InputError('argument must not be null')
      return parameter.read(value)
    })
  })

  const detail = (problem: string): string => `Call to function "${name}" failed: ${problem}.`
  const result = blaming(head, 'Error in function call', detail, () => called.run(read))
  if (!called.isLookup) budget.spend(sizeOf(result))
  return result
}

function expanded(values: Value[], range: Range): Value[] {
  const last = values.at(-1) ?? null
  if (isSequence(last)) return [...values.slice(0, -1), ...last.items]
  const detail = 'The expanding argument (indicated by ...) must be of a tuple, list, or set type.'
  throw new Diagnostic(range, 'Invalid expanding argument value', detail)
}
