// `nomad job tag`: a name for a version of a job, which keeps it from being collected.
import type { Job } from '../../domain/jobs/job.ts'
import * as refusals from '../../domain/refusals/versions.ts'
import { unixNanos } from '../../lang/time.ts'
import type { Store } from '../../store/store.ts'
import type { Cluster } from '../cluster.ts'
import type { VersionName } from './revert.ts'

/** The tag takes the place of any tag that the version has. Gives the version as it then is. */
export function tagVersion({ store, clock }: Cluster, name: VersionName, Name: string, Description: string): Job {
  const { namespace, id } = name
  const versions = store.jobs.versions(namespace, id)
  const version = versions.find(({ Version }) => Version === name.version)
  if (!version) throw refusals.noVersionToTag(id, name.version)
  const namesake = versions.find(({ VersionTag }) => VersionTag?.Name === Name)
  if (namesake && namesake !== version) throw refusals.tagTaken(Name, id)
  return setTag(store, version, { Description, Name, TaggedTime: unixNanos(clock.now()) })
}

export function removeTag({ store }: Cluster, namespace: string, id: string, name: string): Job {
  const version = store.jobs.versions(namespace, id).find(({ VersionTag }) => VersionTag?.Name === name)
  if (!version) throw refusals.noTagToRemove(name, id)
  return setTag(store, version, null)
}

function setTag({ jobs, ledger }: Store, version: Job, VersionTag: Job['VersionTag']): Job {
  return ledger.write('JobRegistered', (ModifyIndex) => {
    const current = jobs.get(version.Namespace, version.ID)
    const tagged =
      current?.Version === version.Version
        ? jobs.put({ ...current, VersionTag })
        : { ...version, VersionTag, ModifyIndex }
    jobs.putMarks(tagged)
    return tagged
  })
}
