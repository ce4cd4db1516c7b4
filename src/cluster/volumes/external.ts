// The lists that come straight from a plugin's storage.
import { controllerSupports } from '../../domain/plugins/plugin.ts'
import type { AttachedVolume, Snapshot } from '../../domain/plugins/storage.ts'
import { listingSnapshots, listingVolumes } from '../../domain/refusals/controller-calls.ts'
import { cannotList, cannotListSnapshots, negativePageSize } from '../../domain/refusals/volumes.ts'
import type { Secrets } from '../../domain/secrets.ts'
import type { Page, PageRequest } from '../../driver/csi.ts'
import type { Cluster } from '../cluster.ts'
import { callController, existingPlugin } from '../plugins/controller.ts'

export async function listExternalVolumes(
  cluster: Cluster,
  pluginId: string,
  page: PageRequest,
): Promise<Page<AttachedVolume>> {
  const plugin = existingPlugin(cluster, pluginId)
  if (!controllerSupports(plugin, 'LIST_VOLUMES')) throw cannotList(pluginId)
  const { entries, nextToken } = await callController(cluster, plugin, {
    rpc: 'ListVolumes',
    request: page,
    wording: listingVolumes(page.startingToken),
    flaw: page.maxEntries < 0 && negativePageSize(),
  })
  // Nomad cuts a page that is too long. If the plugin gave no token, the rest cannot be had page by page.
  return { entries: page.maxEntries > 0 ? entries.slice(0, page.maxEntries) : entries, nextToken }
}

export async function listSnapshots(
  cluster: Cluster,
  pluginId: string,
  page: PageRequest,
  secrets: Secrets,
): Promise<Page<Snapshot>> {
  const plugin = existingPlugin(cluster, pluginId)
  if (!controllerSupports(plugin, 'LIST_SNAPSHOTS')) throw cannotListSnapshots(pluginId)
  return callController(cluster, plugin, {
    rpc: 'ListSnapshots',
    request: { ...page, secrets },
    wording: listingSnapshots(page.startingToken),
    flaw: page.maxEntries < 0 && negativePageSize(),
  })
}
