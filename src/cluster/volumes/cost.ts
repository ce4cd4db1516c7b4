// A short request can name a large volume many times, and each use reads it, and sends its secrets or its context.
import type { Volume, VolumeName } from '../../domain/volumes/volume.ts'
import { Budget } from '../../lang/budget.ts'
import { memoised } from '../../lang/collections.ts'
import { roughSize } from '../../lang/json/size.ts'
import type { Store } from '../../store/store.ts'

/** The calls that claim, mount and release a volume each carry much of it. */
export const USES_PER_CLAIM = 4

const BYTES_PER_STEP = 10
/** The limits on a batch and on a job allow for volumes of this size. */
const FREE_BYTES = 4096

export function stepsPerUse(volume: Volume | undefined): number {
  return Math.max(0, roughSize(volume) - FREE_BYTES) / BYTES_PER_STEP
}

export function payForVolumes({ volumes }: Store, uses: readonly VolumeName[], timesEach = 1): void {
  if (uses.length < 2) return
  const budget = new Budget('using these volumes so many times')
  const stepsOf = memoised((namespace: string) => memoised((id: string) => stepsPerUse(volumes.get(namespace, id))))
  for (const { namespace, id } of uses) budget.spend(timesEach * stepsOf(namespace)(id))
}
