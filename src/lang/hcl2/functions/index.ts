import type { Budget } from '../../budget.ts'
import type { HclFunction } from '../scope.ts'
import { collectionFunctions } from './collections.ts'
import { cryptoFunctions } from './crypto.ts'
import { anyOrNull, fixed, type Functions } from './define.ts'
import { encodingFunctions } from './encoding.ts'
import { fileFunctions, type Files } from './files.ts'
import { formatFunctions } from './format.ts'
import { NETWORK_FUNCTIONS } from './network.ts'
import { numericFunctions } from './numeric.ts'
import { stringFunctions } from './strings.ts'
import { TIME_FUNCTIONS } from './time.ts'

/** What functions need of the world outside the file. */
export interface Host {
  uuid(): string
  files?: Files
}

/** evaluate.ts does the work of these. They stand here for their names, and to refuse a wrong count of arguments. */
const SPECIAL_FORMS: Functions = {
  can: fixed([anyOrNull('expression')], () => null),
  convert: fixed([anyOrNull('value'), anyOrNull('type')], () => null),
  try: fixed([anyOrNull('expressions')], () => null),
}

/** The functions that Nomad offers. Terraform has more, such as `toset` and `regex`, which Nomad refuses. */
export function standardFunctions({ uuid, files }: Host, budget: Budget): Map<string, HclFunction> {
  return new Map(
    Object.entries({
      ...SPECIAL_FORMS,
      ...collectionFunctions(budget),
      ...cryptoFunctions(budget, uuid),
      ...encodingFunctions(budget),
      ...fileFunctions(files),
      ...formatFunctions(budget),
      ...NETWORK_FUNCTIONS,
      ...numericFunctions(budget),
      ...stringFunctions(budget),
      ...TIME_FUNCTIONS,
    }),
  )
}
