import { identify } from '../cluster/acl/caller.ts'
import type { BorrowedToken } from '../cluster/acl/state.ts'
import { homeRegionStays, noSuch, regionExists, tooMany } from '../domain/refusals/control.ts'
import { wouldShare } from '../domain/refusals/remote-plugins.ts'
import { HOME_REGION } from '../domain/region.ts'
import { LIMITS, RETAINED } from '../lang/limits.ts'
import { closeWorld, openWorld } from './life-cycle.ts'
import { TokenSecrets } from './token-secrets.ts'
import type { World } from './world.ts'

/** The worlds of one server, by region. */
export class Regions {
  readonly home: World
  readonly #worlds = new Map<string, World>()
  readonly tokenSecrets = new TokenSecrets(() => this.all())
  /** The regions that are being opened or closed. */
  readonly #changing = new Map<string, Promise<void>>()
  /** How far each deleted region had come. The oldest are folded into `#forgottenIndex`. */
  readonly #lastIndexes = new Map<string, number>()
  #forgottenIndex = 0

  constructor(home: World) {
    this.home = home
    this.#serve(HOME_REGION, home)
  }

  all(): Iterable<World> {
    return this.#worlds.values()
  }

  names(): string[] {
    return [...this.#worlds.keys()].sort()
  }

  /** An empty name is the home region. */
  find(name: string): World | undefined {
    return name ? this.#worlds.get(name) : this.home
  }

  /**
   * A new region starts as the home region did. Where that one waited for a bootstrap, the token that adds it manages
   * it.
   */
  async add(name: string, adder?: { world: World; secret: string }): Promise<void> {
    await Promise.allSettled([this.#changing.get(name)])
    if (this.#worlds.has(name) || this.#changing.has(name)) throw regionExists(name)
    if (this.#worlds.size + this.#changing.size > LIMITS.controls) throw tooMany('added regions', LIMITS.controls)
    const { rootToken, remotes } = this.home.blueprint
    const precious = remotes?.plugins.find(({ disposable }) => !disposable)
    if (precious) throw wouldShare(precious.id)
    const borrowedToken = adder && !rootToken ? this.#borrow(adder.world, adder.secret.toLowerCase()) : undefined
    const blueprint = { ...this.home.blueprint, rootToken: rootToken ?? borrowedToken?.secret, borrowedToken }
    const afterIndex = this.#lastIndexes.get(name) ?? this.#forgottenIndex
    await this.#change(name, async () => this.#serve(name, await openWorld(name, blueprint, { afterIndex })))
  }

  async remove(name: string): Promise<void> {
    const world = this.#worlds.get(name)
    if (!world) throw noSuch('region', name, this.names())
    if (world === this.home) throw homeRegionStays(name)
    const { prepareReset } = world.driver
    if (prepareReset) await world.faults.skipDelays(() => world.operations.run({ isControl: true }, prepareReset))
    if (this.#worlds.get(name) !== world) throw noSuch('region', name, this.names())
    this.#worlds.delete(name)
    await this.#change(name, async () => {
      await closeWorld(world)
      this.#rememberIndex(name, world.cluster.store.ledger.index)
    })
  }

  async close(): Promise<void> {
    await Promise.allSettled(this.#changing.values())
    await Promise.all([...this.#worlds.values()].map(closeWorld))
  }

  #serve(name: string, world: World): void {
    this.#worlds.set(name, world)
    this.tokenSecrets.follow(world)
  }

  /**
   * A borrowed token is asked after in the region that issued it, so that nothing done in another can keep it alive.
   */
  #borrow({ cluster }: World, secret: string): BorrowedToken {
    if (cluster.acl.borrowed?.secret === secret) return cluster.acl.borrowed
    const problem: BorrowedToken['problem'] = () => {
      if (this.find(cluster.region)?.cluster !== cluster) return 'unknown'
      const caller = identify(cluster, secret)
      return caller.unrestricted ? undefined : (caller.problem ?? 'unknown')
    }
    return { secret, problem }
  }

  #change(name: string, work: () => Promise<void>): Promise<void> {
    const change = work().finally(() => this.#changing.delete(name))
    this.#changing.set(name, change)
    return change
  }

  #rememberIndex(name: string, index: number): void {
    this.#lastIndexes.set(name, index)
    for (const [oldest, itsIndex] of this.#lastIndexes) {
      if (this.#lastIndexes.size <= RETAINED.entries) break
      this.#forgottenIndex = Math.max(this.#forgottenIndex, itsIndex)
      this.#lastIndexes.delete(oldest)
    }
  }
}
