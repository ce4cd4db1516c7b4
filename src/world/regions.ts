import { homeRegionStays, noSuch, regionExists, tooMany } from '../domain/refusals/control.ts'
import { HOME_REGION } from '../domain/region.ts'
import { LIMITS } from '../lang/limits.ts'
import { closeWorld, openWorld, type World } from './world.ts'

/** The worlds of one server, by region. */
export class Regions {
  readonly home: World
  readonly #worlds = new Map<string, World>()

  constructor(home: World) {
    this.home = home
    this.#worlds.set(HOME_REGION, home)
  }

  names(): string[] {
    return [...this.#worlds.keys()].sort()
  }

  /** An empty name is the home region. */
  find(name: string): World | undefined {
    return name ? this.#worlds.get(name) : this.home
  }

  /** It starts as the home region did. `rootToken` serves where that one waited for a bootstrap. */
  async add(name: string, rootToken?: string): Promise<void> {
    if (this.#worlds.has(name)) throw regionExists(name)
    if (this.#worlds.size - 1 >= LIMITS.regions) throw tooMany('added regions', LIMITS.regions)
    const { blueprint } = this.home
    this.#worlds.set(name, await openWorld(name, { ...blueprint, rootToken: blueprint.rootToken ?? rootToken }))
  }

  async remove(name: string): Promise<void> {
    const world = this.#worlds.get(name)
    if (!world) throw noSuch('region', name, this.names())
    if (world === this.home) throw homeRegionStays(name)
    this.#worlds.delete(name)
    await closeWorld(world)
  }

  async close(): Promise<void> {
    await Promise.all([...this.#worlds.values()].map(closeWorld))
  }
}
