import type { Token } from '../../domain/acl/records.ts'
import * as rules from '../../domain/acl/token.ts'
import * as refuse from '../../domain/refusals/acl.ts'
import { formatTime } from '../../lang/time.ts'
import { isUuid } from '../../runtime/ids.ts'
import type { Cluster } from '../cluster.ts'

/** Whatever is left out is as on a client token that never expires. Nomad's own API offers no `secret` or `node`. */
export type NewToken = Partial<rules.TokenRequest> & { secret?: string; node?: string }

const DEFAULTS: rules.TokenRequest = {
  name: '',
  type: 'client',
  policies: null,
  roles: [],
  global: false,
  expirationTime: null,
  expirationTtl: 0,
}

export function createToken(cluster: Cluster, { secret, node, ...given }: NewToken): Token {
  const { store, clock, ids } = cluster
  const request = { ...DEFAULTS, ...given }
  const now = clock.now()
  const faults = rules.newTokenFaults(request, now)
  if (faults.length > 0) throw refuse.invalid('token', faults)
  if (secret !== undefined && store.tokens.withSecret(secret)) throw refuse.secretInUse()

  const draft = {
    ...changeable(cluster, request),
    accessor: ids.uuid(),
    global: request.global,
    createTime: formatTime(now),
    expirationTime: rules.expirationTimeOf(request, now),
    expirationTtl: Number(request.expirationTtl),
    node: node ?? null,
  }
  return store.ledger.write('ACLTokenUpserted', () => store.tokens.put(draft, secret ?? ids.uuid()))
}

export function updateToken(cluster: Cluster, accessor: string, request: rules.TokenRequest): Token {
  const { store } = cluster
  const token = store.tokens.get(accessor)
  if (!token) throw refuse.cannotFind('token', accessor)
  const faults = rules.tokenUpdateFaults(request, token)
  if (faults.length > 0) throw refuse.invalid('token', faults)

  const draft = { ...token, ...changeable(cluster, request), expirationTime: request.expirationTime }
  return store.ledger.write('ACLTokenUpserted', () => store.tokens.put(draft, store.tokens.secretOf(token)))
}

function changeable(
  { store }: Cluster,
  request: rules.TokenRequest,
): Pick<Token, 'name' | 'type' | 'policies' | 'roleIds'> {
  const roleIds = request.roles.map(({ id = '', name = '' }) => {
    const role = id === '' ? store.roles.named(name) : store.roles.get(id)
    if (!role) throw refuse.cannotFind('role', id || name)
    return role.id
  })
  return { name: request.name, type: request.type, policies: request.policies, roleIds: [...new Set(roleIds)] }
}

export function deleteToken({ store }: Cluster, accessor: string): void {
  const token = store.tokens.get(accessor)
  if (!token) throw refuse.noTokenToDelete(accessor)
  store.ledger.write('ACLTokenDeleted', () => store.tokens.delete(token))
}

/** Makes the first management token, once. An empty `secret` has one generated. */
export function bootstrap(cluster: Cluster, secret: string): Token {
  const { store } = cluster
  const index = store.tokens.bootstrapIndex()
  if (index !== undefined) throw refuse.alreadyBootstrapped(index)
  if (secret !== '' && !isUuid(secret)) throw refuse.badBootstrapSecret()

  return store.ledger.write('ACLTokenUpserted', () => {
    store.tokens.markBootstrapped()
    return createToken(cluster, {
      name: 'Bootstrap Token',
      type: 'management',
      global: true,
      secret: secret || undefined,
    })
  })
}

/** Garbage collection's part in ACLs. */
export function deleteExpiredTokens({ store, clock }: Cluster): void {
  const expired = store.tokens.withExpiry().filter((token) => rules.expiresAt(token) < clock.now())
  store.ledger.write('ACLTokenDeleted', () => expired.forEach((token) => store.tokens.delete(token)))
}
