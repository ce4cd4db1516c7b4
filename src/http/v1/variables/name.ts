import { missingPath } from '../../../domain/refusals/variables.ts'
import type { VariableName } from '../../../domain/variables/variable.ts'
import { described, string } from '../../../lang/shape/shape.ts'
import type { RequestContext } from '../../route.ts'

export function nameOf({ namespace, param }: RequestContext): VariableName {
  return { namespace, path: param('path') }
}

export function requirePath({ param }: RequestContext): void {
  if (param('path') === '') throw missingPath()
}

/** What the routes of a single variable share. */
export const ONE_VARIABLE = {
  url: '/v1/var/:path',
  params: { path: described(string, "The variable's path. Its slashes need no escape", 'backup/db') },
  yieldsToStubs: true,
  beforeBody: requirePath,
}
