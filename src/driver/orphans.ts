import { storageIdOf } from '../domain/claims/claim.ts'
import type { RemoteEffect } from '../domain/plugins/remote.ts'
import type { Store } from '../store/store.ts'

/** The disks that Nomad has registered, and the mounts of those that it has claims on. It cannot forget the others. */
export function knownToNomad(
  { volumes, claims }: Store,
  pluginId: string,
  effects: readonly RemoteEffect[],
): RemoteEffect[] {
  const registered = volumes.list({ namespace: '*', pluginId }, { order: 'namespace', reverse: false, limit: -1 })
  const disks = new Set(registered.map(storageIdOf))
  const claimed = new Set(registered.filter(({ namespace, id }) => claims.isClaimed(namespace, id)).map(storageIdOf))
  return effects
    .filter(({ kind, request }) => {
      const { volume_id: id = '' } = JSON.parse(request) as { volume_id?: string }
      return (kind === 'volume' ? disks : claimed).has(id)
    })
    .toReversed()
}
