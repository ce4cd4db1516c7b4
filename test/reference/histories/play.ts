import { faults } from '../../parity/harness/compare.ts'
import { IndexOrder } from '../../parity/harness/index-order.ts'
import { Session } from '../../parity/harness/session.ts'
import type { Target } from '../../parity/harness/target.ts'
import type { OperationSet, Player } from './history.ts'

export interface Failure<Operation = unknown> {
  /** It ends with the operation on which the servers differed. */
  history: Operation[]
  faults: string[]
}

let played = 0

/** Performs each operation on both servers, up to the first difference. */
export async function play<Operation>(
  set: OperationSet<Operation>,
  targets: [real: Target, emulated: Target],
  history: Operation[],
): Promise<Failure<Operation> | undefined> {
  const scope = `h${++played}`
  const players: Player[] = await Promise.all(
    targets.map(async (target) => ({ nomad: await Session.open(target, set.needs), scope, memory: new Map() })),
  )
  const [real, emulated] = players
  const order = new IndexOrder()

  async function faultsOf(operation: Operation): Promise<string[]> {
    const [nomads, ours] = await Promise.allSettled(players.map((player) => set.perform(player, operation)))
    if (nomads.status === 'rejected')
      throw new Error(`Nomad failed ${JSON.stringify(operation)}`, { cause: nomads.reason })
    if (ours.status === 'rejected') return [String(ours.reason)]

    const [expected, actual] = [real.nomad.steps.splice(0), emulated.nomad.steps.splice(0)]
    const found = expected
      .slice(0, actual.length)
      .flatMap(({ entry }, at) =>
        [...faults(entry, actual[at]), ...order.faults(entry, actual[at])].map((fault) => `${entry.step}: ${fault}`),
      )
    return expected.length === actual.length
      ? found
      : [...found, `expected ${expected.length} steps, got ${actual.length}`]
  }

  await Promise.all(players.map((player) => set.begin?.(player)))
  try {
    for (const [at, operation] of history.entries()) {
      const found = await faultsOf(operation)
      if (found.length > 0) return { history: history.slice(0, at + 1), faults: found }
    }
  } finally {
    await Promise.all(players.map((player) => set.end?.(player)))
  }
}
