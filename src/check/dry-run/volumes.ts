// Applies one volume spec, with `nomad volume create` or `nomad volume register` as its content suggests.
import { quoted } from '../../cluster/diagnosis/advice.ts'
import type { Cluster } from '../../cluster/cluster.ts'
import { createHostVolume, registerHostVolume } from '../../cluster/host-volumes/create.ts'
import { findNode } from '../../cluster/nodes/nodes.ts'
import { putPlugin } from '../../cluster/plugins/managed.ts'
import { createVolumes } from '../../cluster/volumes/create.ts'
import { registerVolumes } from '../../cluster/volumes/register.ts'
import { storageIdOf } from '../../domain/claims/claim.ts'
import { PROFILES } from '../../domain/plugins/profiles/index.ts'
import type { Profile } from '../../domain/plugins/profiles/profile.ts'
import type { Refusal } from '../../domain/refusal.ts'
import { isEmptyMap } from '../../domain/volumes/volume.ts'
import { shellWord } from '../../lang/shell.ts'
import { putDisk } from '../../world/disks.ts'
import {
  hostVolumeOfEntry,
  isRegistration,
  volumeOfEntry,
  type VolumeEntry,
} from '../../world/scenario/volume-entry.ts'
import { refusalIn, withoutCommands } from '../files/mistakes.ts'
import type { DeclaredVolume } from '../files/repository.ts'
import { placeOfKey } from '../files/source.ts'
import { attempt, type DryRun } from './context.ts'
import { otherPlugins } from './plugins.ts'

const CREATED = 'These volumes are created'
const REGISTERED = 'These volumes exist in storage, and are registered'

const subjectOf = ({ entry, source }: DeclaredVolume): string =>
  `${entry.type === 'host' ? entry.name : entry.id} (${source.file})`

/** For a CSI volume whose plugin has been applied. */
export async function addVolume(run: DryRun, volume: DeclaredVolume): Promise<void> {
  const { plugin = '', id = '', isCopy } = volume.entry
  if (!run.plugins.get(plugin)?.runs) {
    if (!isCopy) {
      const { known, meant } = otherPlugins(run, plugin)
      const others = known.length > 0 ? `, only with ${quoted(known)}` : ''
      return blamePlugin(run, volume, {
        id: `plugin ${plugin}${meant ? ` ${volume.source.file}` : ''}`,
        reason: `no CSI plugin named: ${plugin} could be found. No job has a csi_plugin block with that id${others}.`,
        remedy: `${meant ? `Did you mean "${meant}"? Otherwise add` : 'Add'} the plugin's jobs, or say that it runs with --plugin ${shellWord(`${plugin}=sim`)}.`,
      })
    }
    await attempt(run, (cluster) => putPlugin(cluster, plugin, {}))
  }
  const refusal = await attempt(run, (cluster) => createOrRegister(run, cluster, volume))
  if (!refusal) return
  if (!/has no controller/.test(refusal.message)) return reportRefusal(run, volume, refusal)
  blamePlugin(run, volume, {
    id: `controller ${plugin}`,
    reason: `The plugin "${plugin}" has no controller, so it cannot create "${id}".`,
    remedy: `Add a job with a csi_plugin of that id and the type "controller". If the disk exists, give the spec its external_id.`,
  })
}

/** Each command ignores the other's keys, and specs often have both. */
function isToBeRegistered(entry: VolumeEntry, profile: Profile, canCreate: boolean): boolean {
  const [hasContext, hasParameters] = [entry.context, entry.parameters].map((map) => !isEmptyMap(map ?? null))
  if (entry.isCopy) return true
  if (!entry.externalId) return !!hasContext && (!hasParameters || !canCreate)
  const asksForDisk = Boolean(entry.capacityMin || entry.capacityMax || hasParameters)
  return !(canCreate && asksForDisk && !hasContext && profile.contexts?.needed)
}

async function createOrRegister(run: DryRun, cluster: Cluster, declared: DeclaredVolume): Promise<void> {
  const { verdict } = run
  const { entry } = declared
  const volume = volumeOfEntry(entry)
  const profile = PROFILES[run.plugins.get(volume.pluginId)?.profile ?? 'sim']
  if (volume.requestedTopologies && !run.isClusterGiven) {
    verdict.assume('Some node is in the topology of the volumes', volume.id)
    volume.requestedTopologies = null
  }
  if (isToBeRegistered(entry, profile, cluster.store.plugins.get(volume.pluginId)?.controllerRequired ?? false)) {
    if (!entry.isCopy) verdict.assume(REGISTERED, subjectOf(declared))
    const id = storageIdOf(volume)
    const canHaveDisk =
      profile.ids.volumeForm?.test(id) !== false && cluster.store.instances.anyRunning(volume.pluginId)
    if (canHaveDisk) await putDisk(run.world, volume.pluginId, id, {})
    await registerVolumes(cluster, [volume])
    return
  }
  verdict.assume(entry.externalId ? `${CREATED}, though they have an external_id` : CREATED, subjectOf(declared))
  const origin = volume.snapshotId || volume.cloneId
  const hasOneOrigin = origin && !(volume.snapshotId && volume.cloneId)
  if (hasOneOrigin) verdict.assume('The snapshots and disks exist that volumes are made from', origin)
  await createVolumes(cluster, [{ ...volume, externalId: '', ...(hasOneOrigin && { snapshotId: '', cloneId: '' }) }])
}

export async function addHostVolume(run: DryRun, volume: DeclaredVolume): Promise<void> {
  const { store } = run.world.cluster
  const { entry, source } = volume
  const { node = '', name = '' } = entry
  const inferred = [...(run.inference?.hostVolumeNodes.get(volume) ?? [])].flatMap(
    (each) => run.nodeIds.get(each) ?? [],
  )
  if (inferred.length > 1) run.verdict.assume('These are applied once for each node that needs them', source.file)
  for (const nodeId of inferred.length > 0 ? inferred : [findNode(store, node)?.id ?? node]) {
    const isThere = nodeId
      ? store.hostVolumes.named(nodeId, name)
      : run.world.blueprint.scenario?.volumes?.some((each) => each.name === name)
    if (isThere) continue
    if (!entry.isCopy) run.verdict.assume(isRegistration(entry) ? REGISTERED : CREATED, subjectOf(volume))
    // An `id` in the spec asks for an update of the volume, which is made here in the first place.
    const request = hostVolumeOfEntry({ ...entry, id: '' }, nodeId)
    const refusal = await attempt(run, (cluster) =>
      (isRegistration(entry) ? registerHostVolume : createHostVolume)(cluster, request),
    )
    if (refusal) return reportRefusal(run, volume, refusal)
  }
}

function blamePlugin(run: DryRun, volume: DeclaredVolume, texts: { id: string; reason: string; remedy: string }): void {
  const { id, namespace, plugin } = volume.entry
  const place = placeOfKey(volume.source, 'plugin_id')
  run.missingVolumes.noteRefusal(
    volume,
    run.verdict.problem({ kind: 'refused volume', volume: id, namespace, plugin, ...place, ...texts }),
  )
}

function reportRefusal(
  { verdict, missingVolumes, repository }: DryRun,
  volume: DeclaredVolume,
  refusal: Refusal,
): void {
  const { source, entry } = volume
  const { id = '', name = '', plugin, namespace, externalId = '', node = '', parameters = {}, context = {} } = entry
  if (
    entry.isCopy ||
    [externalId, node, ...Object.values(parameters), ...Object.values(context)].some(repository.isUnfilled)
  ) {
    verdict.skip(`${source.file} lacks some values, without which "${id || name}" is refused.`)
    return missingVolumes.noteRefusal(volume)
  }
  const isAboutPlugin = /no such plugin/.test(refusal.message)
  const mistake = {
    ...refusalIn(source, refusal, [id, name, plugin ?? '']),
    ...(isAboutPlugin && placeOfKey(source, 'plugin_id')),
  }
  const about = { kind: 'refused volume', volume: id || name, namespace, plugin } as const
  missingVolumes.noteRefusal(
    volume,
    verdict.problem({ ...about, ...mistake, remedy: withSpecKeys(withoutCommands(mistake.remedy)) }),
  )
}

/** A refusal's hint names the fields of the API. */
function withSpecKeys(hint: string): string {
  return hint.replace(
    /\b(?:Requested)?(Capacity|Access|Attachment)(Min|Max|Mode)\b/g,
    (_, first: string, second: string) => `${first}_${second}`.toLowerCase(),
  )
}
