// Follows the data through the CSI calls that take effect, and raises the hazards.
import { jobOf } from '../../cluster/jobs/versions.ts'
import { DEFAULT_NAMESPACE } from '../../domain/acl/records.ts'
import type { Claim } from '../../domain/claims/claim.ts'
import { isDirectClaim } from '../../domain/claims/direct.ts'
import type { Content, ContentKey, WritableMount } from '../../domain/hazards/contents.ts'
import type { Hazard } from '../../domain/hazards/hazard.ts'
import type { Rpc } from '../../domain/plugins/grpc.ts'
import * as words from '../../domain/refusals/hazards.ts'
import { volumeKey, type VolumeName } from '../../domain/volumes/volume.ts'
import type { CallTarget, CsiRequest, CsiResponse } from '../../driver/csi.ts'
import type { CsiCall, Driver } from '../../driver/driver.ts'
import { formatTime } from '../../lang/time.ts'
import type { Clock } from '../../runtime/clock.ts'
import type { Store } from '../../store/store.ts'
import { contentOf, copy, nameDisk, remove, write } from './descent.ts'

type Risk = Pick<Hazard, 'kind' | 'reason'> & { volume: VolumeName }

/** What an effect knows of its call, beside the request and the response. */
interface CallContext {
  store: Store
  driver: Driver
  target: CallTarget
  volume: VolumeName
}

type Effects = { [R in Rpc]?: (context: CallContext, request: CsiRequest<R>, response: CsiResponse<R>) => Risk | void }

const diskKey = ({ plugin }: CallTarget, id: string): ContentKey => ({ plugin, kind: 'disk', id })
const snapshotKey = ({ plugin }: CallTarget, id: string): ContentKey => ({ plugin, kind: 'snapshot', id })

const EFFECTS: Effects = {
  CreateVolume({ store, target, volume }, { name, source: { snapshotId, volumeId } }, { id }) {
    const made = { ...diskKey(target, id), name, volume, isCreated: true }
    if (!snapshotId && !volumeId) return void (store.contents.add(made) || nameDisk(store, made, volume))
    const source = snapshotId ? snapshotKey(target, snapshotId) : diskKey(target, volumeId)
    return copied(store, contentOf(store, source), made)
  },

  ValidateVolumeCapabilities({ store, target, volume }, { volumeId }) {
    nameDisk(store, diskKey(target, volumeId), volume)
  },

  CreateSnapshot({ store, target, volume }, { volumeId, name }, { id }) {
    const made = { ...snapshotKey(target, id), name, volume, isCreated: true }
    return copied(store, nameDisk(store, diskKey(target, volumeId), volume), made, volume)
  },

  DeleteVolume({ store, driver, target, volume }, { volumeId }) {
    const disk = nameDisk(store, diskKey(target, volumeId), volume)
    const { keepsDisk, snapshotsTaken } = driver.deletionOf(target, volumeId)
    if (keepsDisk) return store.contents.put({ ...disk, isCreated: false })
    store.writableMounts.deleteAll(disk)
    return removed(
      store,
      disk,
      snapshotsTaken ? store.contents.snapshotsOf(disk).filter(({ id }) => snapshotsTaken.test(id)) : [],
    )
  },

  DeleteSnapshot: ({ store, target }, { snapshotId }) =>
    removed(store, contentOf(store, snapshotKey(target, snapshotId)), []),

  NodePublishVolume({ store, target, volume }, { volumeId }) {
    const claim = target.writer && store.claims.get(target.writer, volume.id)
    if (!claim) return
    const key = diskKey(target, volumeId)
    write(store, nameDisk(store, key, volume))
    const risk = secondWriter(store, key, claim)
    store.writableMounts.add(key, claim)
    return risk
  },

  NodeUnpublishVolume({ store, target, volume }, { volumeId }) {
    if (target.writer) store.writableMounts.delete(diskKey(target, volumeId), volume, target.writer)
  },
}

/** `named` is the volume that the request names as the source. */
function copied(store: Store, source: Content, made: Content, named?: VolumeName): Risk | undefined {
  if (!copy(store, source, made) || source.kind === 'snapshot') return undefined
  const { writableMounts } = store
  const [mount] = writableMounts.volumesOf(source).flatMap((volume) => writableMounts.writer(source, volume) ?? [])
  if (!mount) return undefined
  // The writer goes on, so the copy is out of date at once.
  write(store, nameDisk(store, source, volumeOf(mount)))
  const volume = named ?? volumeOf(mount)
  return {
    kind: 'snapshot under a writer',
    volume,
    reason: words.copiedUnderWriter(made, volume, writerOf(store, mount)),
  }
}

function removed(store: Store, content: Content, snapshots: readonly Content[]): Risk | undefined {
  const volume = [...snapshots, content].map((each) => remove(store, each)).findLast(Boolean)?.volume
  return volume && { kind: 'data lost', volume, reason: words.dataLost(content, volume, snapshots.length > 0) }
}

/** Raised once for each volume of a disk, however many allocations then do the same. */
function secondWriter(store: Store, key: ContentKey, claim: Claim): Risk | undefined {
  const { volumes, writableMounts } = store
  const volume = volumeOf(claim)
  const takesManyWriters = ({ namespace, id }: VolumeName): boolean =>
    !!volumes.get(namespace, id)?.capabilities.some(({ accessMode }) => accessMode === 'multi-node-multi-writer')
  const [first] = writableMounts
    .volumesOf(key)
    .filter((other) => !takesManyWriters(other) || !takesManyWriters(volume))
    .flatMap((other) => writableMounts.writer(key, other, claim.nodeId) ?? [])
  if (!first) return undefined

  const { secondWriters = [], ...disk } = contentOf(store, key)
  if (secondWriters.includes(volumeKey(volume))) return undefined
  store.contents.put({ ...disk, secondWriters: [...secondWriters, volumeKey(volume)] })
  return {
    kind: 'two writers',
    volume,
    reason: words.twoWriters(key.id, writerOf(store, first), writerOf(store, claim)),
  }
}

function volumeOf({ namespace, volumeId }: WritableMount): VolumeName {
  return { namespace, id: volumeId }
}

function writerOf(store: Store, mount: WritableMount): words.Writer {
  const allocation = store.allocations.get(mount.allocationId)
  return { mount, jobId: allocation && !isDirectClaim(jobOf(store, allocation)) ? allocation.jobId : undefined }
}

/** By the request of the call that raised each. */
const raised = new WeakMap<object, Hazard>()

export function hazardRaisedBy({ request }: CsiCall): Hazard | undefined {
  return raised.get(request)
}

/** Goes beneath the faults, since a call that a fault fails may have taken effect. */
export function withHazards(driver: Driver, store: Store, clock: Clock): Driver {
  return {
    ...driver,
    async seed(endpoint, id, spec) {
      const disk = await driver.seed(endpoint, id, spec)
      store.ledger.atomically(() => store.contents.add({ ...diskKey(endpoint, id), isCreated: false }))
      return disk
    },
    call(target, rpc, request) {
      const effect = EFFECTS[rpc]
      const answer = driver.call(target, rpc, request)
      if (!effect) return answer
      const context = {
        store,
        driver,
        target,
        volume: { namespace: target.namespace ?? DEFAULT_NAMESPACE, id: target.volume ?? '' },
      }
      return answer.then((response) =>
        store.ledger.atomically(() => {
          const risk = effect(context, request, response)
          if (risk) raised.set(request, raise(store, risk, clock.now()))
          return response
        }),
      )
    },
  }
}

function raise({ hazards }: Store, { kind, volume, reason }: Risk, now: number): Hazard {
  const hazard = { kind, volume: volume.id, namespace: volume.namespace, time: formatTime(now), reason }
  hazards.add(hazard)
  return hazard
}
