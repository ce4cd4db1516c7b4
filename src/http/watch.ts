// The words in which a route states what wakes it.
import { isUuid } from '../runtime/ids.ts'
import type { Kind } from '../store/changes.ts'
import type { RequestContext, Watch } from './route.ts'

export type { Watch }

/** A list wakes for what its namespace and `prefix` cover; while it is empty, for all of its namespace. */
export function watchList(kind: Watch['kind']): Required<Pick<Watch, 'kind' | 'concerns'>> {
  return {
    kind,
    concerns: (call, change, foundNothing) =>
      isInScope(call, change) && (foundNothing || hasPrefix(change.id, call.query.get('prefix') ?? '')),
  }
}

/** A read wakes for the record that `:param` names; while that is missing, for all of its namespace. */
export function watchRecord(kind: Watch['kind'], param = 'id'): Watch {
  return {
    kind,
    concerns(call, change, foundNothing) {
      // A UUID names its record whatever the namespace.
      if (change.id === call.param(param)) return isUuid(change.id) || isInScope(call, change)
      return foundNothing && isInScope(call, change)
    },
  }
}

/** A read wakes for the records of the job that `:id` names. */
export function watchRecordsOfJob(kind: 'allocation' | 'deployment' | 'evaluation'): Watch {
  return {
    kind,
    concerns: ({ namespace, param }, change) =>
      change.kind === kind && change.namespace === namespace && change.record.jobId === param('id'),
  }
}

/** Whether something lies in the request's namespace. What has no namespace lies in all. */
export function isInScope({ namespace }: Pick<RequestContext, 'namespace'>, thing: { namespace: string }): boolean {
  return thing.namespace === namespace || thing.namespace === '' || namespace === '*'
}

function hasPrefix(id: string, prefix: string): boolean {
  const digitsOf = (uuid: string): string => uuid.replaceAll('-', '').toLowerCase()
  return id.startsWith(prefix) || (isUuid(id) && digitsOf(id).startsWith(digitsOf(prefix)))
}

export function kindsOf({ kind }: Watch, call: RequestContext): readonly Kind[] {
  if (typeof kind === 'function') return kind(call)
  return typeof kind === 'string' ? [kind] : kind
}
