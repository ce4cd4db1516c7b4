// Going back to an earlier version of a job, and saying which ones are fit for that.
import type { Job } from '../../domain/jobs/job.ts'
import { namedJobNotFound } from '../../domain/refusals/jobs.ts'
import * as refusals from '../../domain/refusals/versions.ts'
import type { Store } from '../../store/store.ts'
import type { Cluster } from '../cluster.ts'
import { registerJob, type JobWrite } from './jobs.ts'
import { markStable } from './stability.ts'

export interface VersionName {
  namespace: string
  id: string
  version: number
}

export function findVersion(store: Store, { namespace, id, version }: VersionName): Job | undefined {
  return store.jobs.versions(namespace, id).find(({ Version }) => Version === version)
}

/** Registers the version anew, for the token `accessor`. `expectedVersion` is the one that the job must have now. */
export function revertJob(
  cluster: Cluster,
  name: VersionName,
  { expectedVersion, accessor }: { expectedVersion: number | null; accessor: string },
): JobWrite {
  const { store } = cluster
  const current = store.jobs.get(name.namespace, name.id)
  if (!current) throw namedJobNotFound(name.namespace, name.id, 500)
  if (current.Version === name.version) throw refusals.revertedToItself()
  const earlier = requireVersion(store, name)
  if (expectedVersion !== null && expectedVersion !== current.Version) {
    throw refusals.jobVersionConflict(current.Version, expectedVersion)
  }
  const submission = store.jobs.submission(name.namespace, name.id, name.version)
  return registerJob(cluster, { ...earlier, Stable: false, VersionTag: null, NomadTokenID: accessor }, { submission })
}

/** Gives the index of the write. */
export function setStability({ store }: Cluster, name: VersionName, isStable: boolean): number {
  const version = requireVersion(store, name)
  if (version.Stable === isStable) store.ledger.writeNothing()
  else store.ledger.write('JobRegistered', () => markStable(store, version, isStable))
  return store.ledger.index
}

function requireVersion(store: Store, name: VersionName): Job {
  const version = findVersion(store, name)
  if (!version) throw refusals.jobVersionNotFound(name.namespace, name.id, name.version)
  return version
}
