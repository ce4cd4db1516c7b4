// What a read watches, and how it waits for that to change.
import { isUuid } from '../runtime/ids.ts'
import type { Change, Kind } from '../store/changes.ts'
import type { Call } from './route.ts'

export interface Watch {
  /** The reply's index is that of the last write to these, unless the handler gives its own with `indexHeader`. */
  kind: Kind | readonly Kind[]
  /**
   * Whether a change of those kinds wakes this read. Without it, each one does.
   * `foundNothing` says that the read now gives a 404 or an empty list.
   */
  concerns?(call: Call, change: Change, foundNothing: boolean): boolean
  /** A 404 has the index 0. */
  missingHasNoIndex?: boolean
  /** When Nomad answers without looking at its state, and so with no index, no wait and no need of rights. */
  unless?(call: Call): boolean
}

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

/** Whether something lies in the request's namespace. What has no namespace lies in all. */
export function isInScope({ namespace }: Pick<Call, 'namespace'>, thing: { namespace: string }): boolean {
  return thing.namespace === namespace || thing.namespace === '' || namespace === '*'
}

function hasPrefix(id: string, prefix: string): boolean {
  const digitsOf = (uuid: string): string => uuid.replaceAll('-', '').toLowerCase()
  return id.startsWith(prefix) || (isUuid(id) && digitsOf(id).startsWith(digitsOf(prefix)))
}

export function kindsOf({ kind }: Watch): readonly Kind[] {
  return typeof kind === 'string' ? [kind] : kind
}

/** `over` means that the read is to answer now, whatever its index: time is up, or the world was replaced or closed. */
export type Awakening = 'changed' | 'over' | 'hung up'

/** One request's waiting. It may be woken many times, but has one deadline. */
export interface Vigil {
  sleep(foundNothing: boolean): Promise<Awakening>
  release(): void
}

export function startVigil(watch: Watch, call: Call, waitMs: number): Vigil {
  const kinds = kindsOf(watch)
  let sleeper: { foundNothing: boolean; wake(awakening: Awakening): void } | undefined
  let ending: Awakening | undefined = call.response.destroyed ? 'hung up' : undefined

  function wake(awakening: Awakening): void {
    sleeper?.wake(awakening)
    sleeper = undefined
  }

  function end(awakening: Awakening): void {
    ending ??= awakening
    wake(awakening)
  }

  function concerns(change: Change): boolean {
    if (!sleeper || !kinds.includes(change.kind)) return false
    return watch.concerns?.(call, change, sleeper.foundNothing) ?? true
  }

  const timer = setTimeout(end, waitMs, 'over')
  const unwatch = call.world.watchers.add((notice) => {
    if (typeof notice === 'string') end('over')
    else if (notice.changes.some(concerns)) wake('changed')
  })
  call.response.once('close', () => end('hung up'))

  return {
    sleep(foundNothing) {
      if (ending) return Promise.resolve(ending)
      return new Promise((resolve) => (sleeper = { foundNothing, wake: resolve }))
    },
    release() {
      clearTimeout(timer)
      unwatch()
    },
  }
}
