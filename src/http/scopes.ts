import { controlScope } from './mock/scope.ts'
import type { Route, Scope } from './route.ts'
import { nomadScope } from './v1/scope.ts'

export const SCOPES: readonly Scope[] = [nomadScope, controlScope]

export function scopeOf({ url }: Route): Scope {
  return url.startsWith(controlScope.prefix) ? controlScope : nomadScope
}
