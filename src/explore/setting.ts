// What every world of an exploration starts from.
import { join } from 'node:path'
import type { ServerOptions } from '../http/server.ts'
import { InputError } from '../lang/input-error.ts'
import { realTime } from '../runtime/clock.ts'
import { withRootToken, type MockOptions } from '../world/options.ts'
import { sortPlugins } from '../world/remote-plugins.ts'
import { loadScenario } from '../world/scenario/load.ts'

/** Without a seed the scheduler would choose other nodes in each run, and a tool would find them in another order. */
const DEFAULT_SEED = 0

/** The scenario is read once, and certificates are made once, in `folder`. */
export async function serverOptionsOf(given: MockOptions, jobs: number, folder: string): Promise<() => ServerOptions> {
  const { scenario: source = {}, seed, tls, mtls, lag, lockstep, ...options } = withRootToken(given)
  const scenario = await loadScenario(source, seed)
  const { remote } = sortPlugins(given, scenario)
  const precious = remote.find(({ disposable }) => !disposable)
  if (precious) {
    throw new InputError(
      `plugin ${precious.id} is a real driver, whose disks explore would make and delete in every trial. ` +
        'If they hold nothing of value, name its sockets in a scenario, with "disposable: true"',
    )
  }
  if (remote.length > 0 && jobs > 1) throw new InputError('trials cannot share a real driver: leave out --jobs')

  const hasOwnLag = lockstep || scenario.clock?.lag !== undefined
  return () => ({
    ...options,
    mtls,
    tls: typeof tls !== 'string' && (tls || mtls) ? join(folder, 'tls') : tls,
    lockstep: true,
    lag: lag ?? (hasOwnLag ? undefined : '0s'),
    seed: seed ?? DEFAULT_SEED,
    // A seed also dates the world, which a tool that compares it with its own clock has not asked for.
    loadedScenario:
      seed === undefined
        ? { ...scenario, clock: { ...scenario.clock, set: scenario.clock?.set ?? realTime() } }
        : scenario,
  })
}
