import { Refusal } from '../refusal.ts'
import { WHY_GONE } from './allocations.ts'

export const evaluationNotFound = (): Refusal => new Refusal(404, 'eval not found', WHY_GONE)

export const filterWithOthers = (): Refusal =>
  new Refusal(
    400,
    'Filter expression cannot be used with other filter parameters',
    'Put JobID == "…" or Status == "…" into the filter, in place of job= and status=.',
  )
