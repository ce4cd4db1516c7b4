// The real drivers behind a world's plugins: which they are, and how the world hears of their health.
import { createHash } from 'node:crypto'
import { setMaxListeners } from 'node:events'
import { realpathSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import type { Cluster } from '../cluster/cluster.ts'
import type { Operations } from '../cluster/work/operations.ts'
import { putRemotePlugin, refreshInstances, removeOtherRemotePlugins } from '../cluster/plugins/remote.ts'
import type { ProfileName } from '../domain/plugins/profiles/index.ts'
import type { RemotePlugin } from '../domain/plugins/remote.ts'
import { isSocketAddress, socketPath } from '../domain/plugins/socket.ts'
import { outOfReach } from '../domain/refusals/remote-plugins.ts'
import type { Driver } from '../driver/driver.ts'
import type { RealDriver } from '../driver/grpc/real-driver.ts'
import { knownToNomad } from '../driver/orphans.ts'
import { InputError } from '../lang/input-error.ts'
import { unknownName } from '../lang/suggest.ts'
import { Ids } from '../runtime/ids.ts'
import type { Log } from '../runtime/log.ts'
import type { Store } from '../store/store.ts'
import type { MockOptions } from './options.ts'
import type { Scenario } from './scenario/load.ts'

const PROBE_INTERVAL_MS = 1000

export interface Remotes {
  plugins: readonly RemotePlugin[]
  /** Ends their calls, even while a world is being built. */
  stopped: AbortSignal
  log: Log
  /** Those that are connected, in every region. */
  drivers: Set<RealDriver>
}

export function remotesOf(plugins: readonly RemotePlugin[], stopped: AbortSignal, log: Log): Remotes | undefined {
  return plugins.length > 0 ? { plugins, stopped, log, drivers: new Set() } : undefined
}

/**
 * Tells the options' profiles from their sockets. A socket there is the controller's, and that of the first node.
 * An option beats the scenario.
 */
export function sortPlugins(
  { plugins = {}, nodes }: MockOptions,
  scenario: Scenario | undefined,
): { profiles: Record<string, ProfileName>; remote: RemotePlugin[] } {
  const listed = nodes === undefined && Array.isArray(scenario?.nodes) ? scenario.nodes : []
  const firstNode = listed[0]?.name ?? 'node-1'
  const profiles: [string, ProfileName][] = []
  const remote = scenario?.remotePlugins.filter(({ id }) => !Object.hasOwn(plugins, id)) ?? []
  for (const [id, what] of Object.entries(plugins)) {
    if (!isSocketAddress(what)) profiles.push([id, what])
    else remote.push({ id, controller: socketPath(what), nodes: { [firstNode]: socketPath(what) }, disposable: false })
  }
  return { profiles: Object.fromEntries(profiles), remote }
}

/** Once the nodes are there. Makes these the only real drivers that the cluster runs. */
export async function addRemotePlugins(cluster: Cluster, remotes: Remotes | undefined): Promise<void> {
  const plugins = remotes?.plugins ?? []
  removeOtherRemotePlugins(cluster, plugins)
  await cluster.backgroundWork()
  for (const plugin of plugins) {
    const known = cluster.store.nodes.all().map(({ name }) => name)
    const unknown = Object.keys(plugin.nodes).find((name) => !known.includes(name))
    if (unknown !== undefined) throw new InputError(`plugin ${plugin.id}: ${unknownName('node', unknown, known)}`)
    await putRemotePlugin(cluster, plugin)
    await cluster.backgroundWork()
  }
}

/** For a reset of a reopened `--db` file, which may hold the volumes of a driver that this start has not named. */
export function expectNoneOutOfReach(store: Store, remotes: Remotes | undefined): void {
  const others = store.remoteEffects.plugins().filter((plugin) => !remotes?.plugins.some(({ id }) => id === plugin))
  for (const plugin of others) {
    const orphans = knownToNomad(store, plugin, store.remoteEffects.list(plugin))
    if (orphans.length > 0) throw outOfReach(plugin, orphans)
  }
}

export interface Connected {
  driver: Driver
  /** Probes the drivers from now until `driver` is closed. */
  watch(operations: Operations): void
}

/** Rejects with an `InputError` if a driver does not answer. gRPC is loaded only here. */
export async function connect(remotes: Remotes, simulated: Driver, store: Store, file?: string): Promise<Connected> {
  const { MountFolders, RealDriver, withRealDrivers } = await import('../driver/grpc/driver.ts')
  const folders = new MountFolders(mountRoot(file))
  const drivers = remotes.plugins.map((plugin) => new RealDriver(plugin, store, folders, remotes.drivers))
  const driver = withRealDrivers(simulated, drivers, store)
  const close = (): Promise<void> => {
    remotes.stopped.removeEventListener('abort', close)
    return driver.close()
  }
  // Each region listens.
  setMaxListeners(0, remotes.stopped)
  remotes.stopped.addEventListener('abort', close)
  try {
    if (remotes.stopped.aborted) await close()
    for (const real of drivers) await meet(real, remotes.log)
  } catch (error) {
    await close()
    throw error
  }
  return {
    driver: { ...driver, close },
    watch: (operations) => drivers.forEach((real) => watch(real, operations, remotes.log)),
  }
}

/** A world with a `--db` file finds its mounts again after a restart. */
function mountRoot(file: string | undefined): string {
  const name = createHash('sha256').update(file === undefined ? new Ids().uuid() : realpathSync(file))
  return join(realpathSync(tmpdir()), `nomad-csi-mock-${name.digest('hex').slice(0, 12)}`)
}

async function meet(driver: RealDriver, log: Log): Promise<void> {
  const { id } = driver.plugin
  await driver.meet().catch((error: unknown) => {
    throw error instanceof InputError ? new InputError(`plugin ${id}: ${error.message}`) : error
  })
  for (const [rpc, error] of driver.services.flatMap(({ fingerprint }) => Object.entries(fingerprint.failures))) {
    log.warn({}, `plugin ${id}: ${rpc} failed, so Nomad does not list that part of it: ${error}`)
  }
}

function watch(driver: RealDriver, operations: Operations, log: Log): void {
  const { id } = driver.plugin
  async function probeUntilClosed(service: RealDriver['services'][number]): Promise<void> {
    for (;;) {
      await sleep(PROBE_INTERVAL_MS, undefined, { ref: false })
      const before = service.fingerprint.problem
      await service.probe()
      if (driver.isClosed) return
      const { problem } = service.fingerprint
      if (problem !== before)
        log.warn({}, `plugin ${id} at ${service.connection.socket}: ${problem ?? 'healthy again'}`)
      // Even with no news, since a reset or a restore may have brought back an older state of health.
      await operations
        .run({ isControl: true }, (cluster) =>
          refreshInstances(cluster, id, (endpoint) => driver.fingerprint(endpoint)),
        )
        .catch((err: unknown) => driver.isClosed || log.error({ err }, `the health of plugin ${id} was not stored`))
    }
  }
  for (const service of driver.services) void probeUntilClosed(service)
}
