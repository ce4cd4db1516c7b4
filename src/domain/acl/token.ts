// What a token may be asked to be, and when it expires.
import { millisOf } from '../../lang/duration.ts'
import type { Int64 } from '../../lang/int64.ts'
import { formatTime, parseTime, unixNanos, ZERO_TIME } from '../../lang/time.ts'
import type { Refusal } from '../refusal.ts'
import * as refuse from '../refusals/acl.ts'
import type { Token } from './records.ts'
import { faultsAmong } from './validate.ts'

const LONGEST_NAME = 256
const MINUTE = 60e9
const SHORTEST_LIFE = MINUTE
const LONGEST_LIFE = 24 * 60 * MINUTE

export interface TokenRequest extends Pick<Token, 'name' | 'type' | 'policies' | 'global' | 'expirationTime'> {
  /** Each by its ID, or failing that by its name. */
  roles: { id?: string; name?: string }[]
  expirationTtl: Int64
}

/** In milliseconds; `Infinity` for a token that never expires. */
export function expiresAt({ expirationTime }: Pick<Token, 'expirationTime'>): number {
  return expirationTime === null || expirationTime === ZERO_TIME ? Infinity : parseTime(expirationTime)
}

/** A time that is given beats a TTL. */
export function expirationTimeOf({ expirationTime, expirationTtl }: TokenRequest, now: number): string | null {
  return expirationTime ?? (expirationTtl === 0 ? null : formatTime(now + millisOf(expirationTtl)))
}

export function newTokenFaults(request: TokenRequest, now: number): Refusal[] {
  const { expirationTtl } = request
  const lifetime = lifetimeOf(request, now)
  const faults = faultsAmong(...commonFaults(request), expirationTtl < 0 && refuse.negativeTtl(expirationTtl))
  if (lifetime === undefined) return faults
  return faultsAmong(
    ...faults,
    lifetime < 0 && refuse.expiresBeforeCreation(),
    lifetime > LONGEST_LIFE && refuse.lifetimeOutOfRange('more', LONGEST_LIFE, lifetime),
    lifetime < SHORTEST_LIFE && refuse.lifetimeOutOfRange('less', SHORTEST_LIFE, lifetime),
  )
}

/** As on Nomad, leaving the expiry out is no fault: the token then loses it. */
export function tokenUpdateFaults(request: TokenRequest, token: Token): Refusal[] {
  const movesExpiry = request.expirationTime !== null && expiresAt(request) !== expiresAt(token)
  return faultsAmong(
    ...commonFaults(request),
    request.global !== token.global && refuse.unchangeable('toggle global mode'),
    request.expirationTtl !== token.expirationTtl && refuse.unchangeable('update expiration TTL'),
    movesExpiry && refuse.unchangeable('update expiration time'),
  )
}

function lifetimeOf(request: TokenRequest, now: number): Int64 | undefined {
  if (request.expirationTime === null) return request.expirationTtl || undefined
  return expiresAt(request) === Infinity ? undefined : unixNanos(expiresAt(request) - now)
}

function commonFaults({ name, type, policies, roles }: TokenRequest): Refusal[] {
  const hasLinks = (policies?.length ?? 0) + roles.length > 0
  return faultsAmong(
    Buffer.byteLength(name) > LONGEST_NAME && refuse.longTokenName(LONGEST_NAME),
    type !== 'client' && type !== 'management' && refuse.badTokenType(),
    type === 'client' && !hasLinks && refuse.clientWithoutPolicies(),
    type === 'management' && hasLinks && refuse.managementWithPolicies(),
  )
}
