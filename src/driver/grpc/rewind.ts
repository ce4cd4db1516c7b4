// Taking a real driver's storage back to an earlier moment, as far as that is possible and allowed.
import { setTimeout as sleep } from 'node:timers/promises'
import { CsiError } from '../../domain/plugins/grpc.ts'
import type { RemoteEffect } from '../../domain/plugins/remote.ts'
import {
  cannotBringBack,
  cannotUndo,
  PATIENCE_MS,
  stillBusy,
  wouldOrphan,
} from '../../domain/refusals/remote-plugins.ts'
import type { Store } from '../../store/store.ts'
import { knownToNomad } from '../orphans.ts'
import { keyOf } from './effects.ts'
import type { RealDriver } from './real-driver.ts'

/** What each driver held. One that is left out held nothing. */
export type Moment = ReadonlyMap<RealDriver, readonly RemoteEffect[]>

/** Waits for the calls that are under way, and refuses if they take long. */
export async function untilAnswered(drivers: readonly RealDriver[]): Promise<void> {
  const isLate = sleep(PATIENCE_MS, true, { ref: false })
  for (const { plugin, unanswered } of drivers) {
    while (unanswered.size > 0) {
      const answered = Promise.allSettled(unanswered.keys()).then(() => false)
      if (await Promise.race([answered, isLate])) throw stillBusy(plugin.id, [...unanswered.values()])
    }
  }
}

/** Nothing is undone unless every driver may go back. */
export async function rewind(drivers: readonly RealDriver[], store: Store, moment: Moment): Promise<void> {
  const plans = drivers.map((driver) => ({ driver, effects: toUndo(driver, store, moment.get(driver) ?? []) }))
  for (const { driver, effects } of plans) {
    for (const effect of effects) {
      await driver.undo(effect).catch((error: unknown) => {
        throw error instanceof CsiError ? cannotUndo(driver.plugin.id, effect, error.message) : error
      })
    }
  }
}

function toUndo(driver: RealDriver, store: Store, then: readonly RemoteEffect[]): RemoteEffect[] {
  const { id, disposable } = driver.plugin
  const now = driver.effects()
  const [gone, added] = [without(then, now), without(now, then)]
  if (gone.length > 0) throw cannotBringBack(id, gone)
  if (disposable) return added
  const orphans = knownToNomad(store, id, added)
  if (orphans.length > 0) throw wouldOrphan(id, orphans)
  return []
}

export function without(effects: readonly RemoteEffect[], others: readonly RemoteEffect[]): RemoteEffect[] {
  const keys = new Set(others.map(keyOf))
  return effects.filter((effect) => !keys.has(keyOf(effect)))
}
