// What a write is about, for the journal. The paths of `PUT /v1/jobs` and its like do not say.
import type { preHandlerHookHandler } from 'fastify'
import type { Subject } from '../../world/journal.ts'
import type { OpenRequest } from '../decorators.ts'

type Named = { ID?: string | null; Name?: string; Namespace?: string | null } | null

/** The keys by which decoded bodies name their subjects. No value of any other key reaches the journal. */
interface Naming {
  Job?: Named
  Volume?: Named
  Volumes?: Named[] | null
  Snapshots?: ({ Name: string; SourceVolumeID: string } | null)[] | null
  volume?: string
  namespace?: string
  Name?: string
}

/** Runs ahead of the handler, which may delete the snapshot whose volume this looks up. */
export const noteSubjects: preHandlerHookHandler = ({ call }, _reply, done) => {
  if (call.method !== 'GET') call.subjects = call.route?.name === 'deleteSnapshot' ? ofSnapshot(call) : inBody(call)
  done()
}

function inBody(call: OpenRequest): Subject[] {
  const { Job, Volume, Volumes, Snapshots, volume, namespace, Name } = (call.body ?? {}) as Naming
  const subject = (kind: Subject['kind'], name?: string | null, own?: string | null): Subject[] =>
    name ? [{ kind, name, namespace: own || call.namespace }] : []
  if (Job) return subject('job', Job.ID, Job.Namespace)
  if (Volume) return subject('host volume', Volume.Name, Volume.Namespace)
  if (Volumes) return Volumes.flatMap((each) => subject('volume', each?.ID, each?.Namespace))
  if (Snapshots) {
    return Snapshots.flatMap((each) => [...subject('snapshot', each?.Name), ...subject('volume', each?.SourceVolumeID)])
  }
  return volume ? subject('volume', volume, namespace) : subject('name', Name)
}

function ofSnapshot({ cluster, query }: OpenRequest): Subject[] {
  const [plugin, id] = [query.get('plugin_id') ?? '', query.get('snapshot_id') ?? '']
  const volume = cluster.store.contents.get({ plugin, kind: 'snapshot', id })?.volume
  return volume ? [{ kind: 'volume', name: volume.id, namespace: volume.namespace }] : []
}
