// The simulated plugin as a driver. calls.ts has the calls themselves.
import { CsiError, FINGERPRINT_RPCS, type Rpc } from '../../domain/plugins/grpc.ts'
import type { PluginOptions } from '../../domain/plugins/options.ts'
import { detectProfile } from '../../domain/plugins/profiles/detect.ts'
import type { Clock } from '../../runtime/clock.ts'
import { EMPTY_IMAGE, sizeOfImage } from '../../store/images.ts'
import type { Store } from '../../store/store.ts'
import type { CsiRequest, CsiResponse, Endpoint, Fingerprint } from '../csi.ts'
import type { Driver } from '../driver.ts'
import { SIMULATED_CALLS } from './calls.ts'
import { checkLimits, checkSecrets } from './requests.ts'
import { nodeIdOf, simulationOf, type Simulation } from './simulation.ts'
import { snapshotAt } from './snapshots.ts'
import { deletionOf, seedDisk, withNodes } from './volumes.ts'

export function simulatedDriver(
  { storage, storageImages }: Pick<Store, 'storage' | 'storageImages'>,
  clock: Clock,
  { detectProfiles }: { detectProfiles?: boolean } = {},
): Driver {
  function running(endpoint: Endpoint): Simulation {
    const options = storage.options(endpoint.id)
    if (!options) throw new CsiError('UNAVAILABLE', 'the plugin is not running', 'The plugin stopped during the call.')
    return simulationOf(endpoint, options, storage, clock)
  }

  return {
    isRemote: () => false,
    plugins: async () => storage.pluginsWithDisks(),
    volumes: async (plugin) => storage.disks(plugin, '', -1).map((disk) => withNodes(storage, plugin, disk)),
    snapshots: async (plugin, limit) =>
      storage.snapshots(plugin, '', limit).map((snapshot) => snapshotAt(clock.now(), snapshot)),
    deletionOf: (endpoint, id) => deletionOf(running(endpoint), id),
    seed: async (endpoint, id, spec) => withNodes(storage, endpoint.plugin, seedDisk(running(endpoint), id, spec)),
    async save() {
      const image = storageImages.capture()
      return { bytes: sizeOfImage(image), restore: async () => storageImages.restore(image) }
    },
    reset: async () => storageImages.restore(EMPTY_IMAGE),
    close: async () => {},

    async launch(endpoint, { program, ...given }) {
      const detected = detectProfiles && program ? detectProfile(endpoint.plugin, program) : undefined
      const options = { profile: detected, ...given }
      const simulation = simulationOf(endpoint, options, storage, clock)
      storage.putEndpoint(endpoint.plugin, endpoint.id, nodeIdOf(simulation), options)
      return fingerprintOf(simulation)
    },

    shutDown: async (endpoint) => storage.deleteEndpoint(endpoint.id),

    async call<R extends Rpc>(endpoint: Endpoint, rpc: R, request: CsiRequest<R>): Promise<CsiResponse<R>> {
      const simulation = running(endpoint)
      const failure = configuredFailure(simulation.options, rpc)
      if (failure) throw failure
      checkLimits(simulation, request)
      if ('secrets' in request) checkSecrets(simulation, rpc, request.secrets)
      return SIMULATED_CALLS[rpc](simulation, request)
    },
  }
}

function fingerprintOf(simulation: Simulation): Fingerprint {
  const { options } = simulation
  const failures: Record<string, string> = {}
  for (const rpc of FINGERPRINT_RPCS) {
    const failure = configuredFailure(options, rpc)
    if (failure) failures[rpc] = failure.message
  }
  return {
    provider: options.provider,
    version: options.version,
    capabilities: [...options.capabilities],
    nodeCapabilities: [...options.nodeCapabilities],
    externalNodeId: nodeIdOf(simulation),
    maxVolumes: options.maxVolumes ?? 0,
    topology: options.topology ?? null,
    mounts: options.mounts ?? true,
    failures,
  }
}

function configuredFailure({ fail }: Pick<PluginOptions, 'fail'>, rpc: string): CsiError | undefined {
  const failure = fail?.[rpc]
  return failure && new CsiError(failure.code, failure.message ?? '', `The plugin's "fail" option fails every ${rpc}.`)
}
