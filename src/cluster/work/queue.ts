// How a subject asks for background work, and how that work is handed to its step.
import type { Work, WorkKind } from '../../domain/work.ts'
import type { Store } from '../../store/store.ts'
import type { Cluster } from '../cluster.ts'
import type { Sleep } from './waiters.ts'

/** What one kind of background work does. */
export interface Step {
  /**
   * Does work that is due, and never waits. That work has left the queue: to go on with it, schedule it again, or name
   * it in the `takes` of a `spawn`. Its record may have changed since it was scheduled.
   */
  run(cluster: Cluster, due: [Work, ...Work[]]): void
  /** For the clock's list of what is due, such as `start allocation db.main[0] on node-1`. */
  describe(store: Store, subject: string): string
  /** `run` gets one piece of work, so that all which that causes is done before the next. */
  oneAtATime?: boolean
  /** Of the work that is due, that whose turn it is. The rest stays in the queue. */
  select?(cluster: Cluster, due: Work[]): Work[]
  /** A sleeper goes on one lag after it was woken, and not at once. */
  wakesAfterLag?: boolean
  /** The work comes round for ever, so settling does not wait for it. */
  isRecurring?: boolean
  /** For work that can come round for ever, as a retry can: a name that all of its rounds share. */
  loopOf?(store: Store, subject: string): string | undefined
  /**
   * Recovery brings work forward that is due later than its whole wait from now, as after the clock was set back. Where
   * the time stands in the subject's record too, this does that in its place, for all the work of the kind.
   */
  followClock?(cluster: Cluster, all: Work[]): void
}

/** Asks for work after one lag. Any work of this kind on the subject is replaced, here and below. */
export function schedule(cluster: Cluster, kind: WorkKind, subject: string): void {
  cluster.store.work.put(kind, subject, 'scheduled', { dueAt: afterLag(cluster) })
}

/** Asks for work after so many milliseconds of the emulated clock, whatever the lag. */
export function scheduleAfter({ store, clock }: Cluster, kind: WorkKind, subject: string, delay: number): void {
  store.work.put(kind, subject, 'scheduled', {
    dueAt: Math.ceil(Math.floor(clock.now()) + delay),
    delay: Math.ceil(delay),
  })
}

/** Asks for work at a time of the emulated clock. Without one, the work is called off. */
export function scheduleAt(
  { store, clock }: Pick<Cluster, 'store' | 'clock'>,
  kind: WorkKind,
  subject: string,
  time: number | undefined,
): void {
  if (time === undefined) return store.work.remove(kind, subject)
  const dueAt = Math.ceil(time)
  store.work.put(kind, subject, 'scheduled', { dueAt, delay: Math.max(0, dueAt - Math.floor(clock.now())) })
}

/** Asks for work once one of the topics has changed, or at `until` if that comes first. */
export function sleep({ store, waiters }: Cluster, kind: WorkKind, subject: string, how: Sleep, until?: number): void {
  store.work.put(kind, subject, 'asleep', { dueAt: until === undefined ? null : Math.ceil(until), rank: how.rank })
  waiters.sleep(kind, subject, how)
}

/** When work that is caused now falls due. Without lag that is 0, which no setting of the clock comes before. */
export function afterLag({ clock, lag }: Pick<Cluster, 'clock' | 'lag'>): number {
  return lag > 0 ? Math.floor(clock.now()) + lag : 0
}

/** Runs the step on its work that is due. Gives the number of pieces. */
export function runDue(cluster: Cluster, kind: WorkKind, step: Step): number {
  const { work } = cluster.store
  const due = work.due(kind, cluster.clock.now(), step.oneAtATime ? 1 : undefined)
  const chosen = step.select && due.length > 0 ? step.select(cluster, due) : due
  if (chosen.length === 0) return 0
  for (const { subject } of chosen) work.remove(kind, subject)
  step.run(cluster, chosen as [Work, ...Work[]])
  return chosen.length
}

export function subjectsOf(work: readonly Work[]): string[] {
  return work.map(({ subject }) => subject)
}
