// A lock that is not renewed runs out. Nomad waits for twice its TTL, and then keeps it for its delay, in which it
// can no longer be renewed.
import type { Lock, Variable, VariableName } from '../../domain/variables/variable.ts'
import type { Work } from '../../domain/work.ts'
import { millisOf } from '../../lang/duration.ts'
import type { Store } from '../../store/store.ts'
import type { Cluster } from '../cluster.ts'
import { scheduleAfter, scheduleAt, type Step } from '../work/queue.ts'

export const lockExpiries: Step = {
  run(cluster, due) {
    for (const { subject } of due) {
      const variable = cluster.store.variables.get(nameOf(subject))
      if (variable) unlock(cluster, variable)
    }
  },
  describe: (_store, subject) => `free the lock of variable ${nameOf(subject).path}`,
}

export function startTtl(cluster: Cluster, name: VariableName, lock: Lock): void {
  scheduleAfter(cluster, 'lock', subjectOf(name), 2 * millisOf(lock.ttl) + delayOf(lock))
}

/** Undefined unless the variable has a lock that was acquired. */
export function freeAt({ work }: Store, name: VariableName): number | undefined {
  return work.get('lock', subjectOf(name))?.dueAt ?? undefined
}

export function isWithinTtl({ store, clock }: Cluster, name: VariableName, lock: Lock): boolean {
  return clock.now() + delayOf(lock) < (freeAt(store, name) ?? -Infinity)
}

/** The expiries of all locks but those on these paths. */
export function expiriesBeside({ work }: Store, paths: readonly (string | undefined)[]): Work[] {
  return work.ofKind('lock').filter(({ subject }) => !paths.includes(nameOf(subject).path))
}

export function postponeExpiries(cluster: Cluster, expiries: readonly Work[], ms: number): void {
  for (const { subject, dueAt } of expiries) scheduleAt(cluster, 'lock', subject, (dueAt ?? 0) + ms)
}

export function unlock({ store }: Cluster, variable: Variable): Variable {
  store.work.remove('lock', subjectOf(variable))
  return store.ledger.write('VariableUpserted', () => store.variables.put({ ...variable, lock: null }))
}

function delayOf({ firstDelay = 0 }: Lock): number {
  return millisOf(firstDelay)
}

/** A path cannot hold an `@`. */
function subjectOf({ namespace, path }: VariableName): string {
  return `${path}@${namespace}`
}

function nameOf(subject: string): VariableName {
  const at = subject.indexOf('@')
  return { path: subject.slice(0, at), namespace: subject.slice(at + 1) }
}
