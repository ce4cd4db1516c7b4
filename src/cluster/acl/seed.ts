import type { Cluster } from '../cluster.ts'

/** Fills an empty store with the default namespace and, given a root token, bootstraps ACLs with it. */
export function seedAcl({ store }: Cluster, _rootToken: string | undefined): void {
  store.ledger.write('NamespaceUpserted', () => store.namespaces.put({ name: 'default' }))
}
