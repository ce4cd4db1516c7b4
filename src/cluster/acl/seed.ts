import { DEFAULT_NAMESPACE } from '../../domain/acl/records.ts'
import type { Cluster } from '../cluster.ts'
import { putNamespace } from './namespaces.ts'
import { bootstrap, createToken } from './tokens.ts'

/** Runs at every start: sees to it that the default namespace exists, and that `rootToken` is a token's secret. */
export function seedAcl(cluster: Cluster, rootToken: string | undefined): void {
  const { namespaces, tokens } = cluster.store
  if (!namespaces.has(DEFAULT_NAMESPACE)) {
    putNamespace(cluster, { name: DEFAULT_NAMESPACE, description: 'Default shared namespace' })
  }
  if (rootToken === undefined || tokens.withSecret(rootToken)) return
  if (tokens.bootstrapIndex() === undefined) bootstrap(cluster, rootToken)
  else createToken(cluster, { name: 'Root Token', type: 'management', global: true, secret: rootToken })
}
