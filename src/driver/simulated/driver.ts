// The simulated plugin: what its options do to every call. simulated-calls.ts has the calls themselves.
import { CsiError, FINGERPRINT_RPCS, type Rpc } from '../../domain/plugins/grpc.ts'
import { CONTROLLER_CAPABILITIES, type PluginOptions } from '../../domain/plugins/options.ts'
import type { Secrets } from '../../domain/secrets.ts'
import type { Clock } from '../../runtime/clock.ts'
import { EMPTY_IMAGE } from '../../store/images.ts'
import type { Store } from '../../store/store.ts'
import type { CsiRequest, CsiResponse, Endpoint, Fingerprint } from '../csi.ts'
import type { Driver } from '../driver.ts'
import { SIMULATED_CALLS } from './calls.ts'

export function simulatedDriver(
  { storage, storageImages }: Pick<Store, 'storage' | 'storageImages'>,
  clock: Clock,
): Driver {
  return {
    isRemote: () => false,
    async volumes(plugin) {
      return storage
        .volumes(plugin, '', -1)
        .map((volume) => ({ ...volume, nodes: storage.attachedNodes(plugin, volume.id) }))
    },
    snapshots: async (plugin, limit) => storage.snapshots(plugin, '', limit),
    async save() {
      const image = storageImages.capture()
      return { restore: async () => storageImages.restore(image) }
    },
    reset: async () => storageImages.restore(EMPTY_IMAGE),
    close: async () => {},

    async launch(endpoint, options) {
      storage.putEndpoint(endpoint.id, options)
      return fingerprintOf(options)
    },

    shutDown: async (endpoint) => storage.deleteEndpoint(endpoint.id),

    async call<R extends Rpc>({ plugin, id }: Endpoint, rpc: R, request: CsiRequest<R>): Promise<CsiResponse<R>> {
      const options = storage.options(id)
      if (!options)
        throw new CsiError('UNAVAILABLE', 'the plugin is not running', 'The plugin stopped during the call.')
      const failure = configuredFailure(options, rpc)
      if (failure) throw failure
      if ('secrets' in request) checkSecrets(options, rpc, request.secrets)
      return SIMULATED_CALLS[rpc]({ plugin, options, storage, clock }, request)
    },
  }
}

function fingerprintOf(options: PluginOptions): Fingerprint {
  const failures: Record<string, string> = {}
  for (const rpc of FINGERPRINT_RPCS) {
    const failure = configuredFailure(options, rpc)
    if (failure) failures[rpc] = failure.message
  }
  return {
    provider: options.provider ?? 'sim.csi.example.com',
    version: options.version ?? '1.0.0',
    capabilities: options.capabilities ?? [...CONTROLLER_CAPABILITIES],
    maxVolumes: options.maxVolumes ?? 0,
    topology: options.topology ?? null,
    failures,
  }
}

function configuredFailure({ fail }: PluginOptions, rpc: string): CsiError | undefined {
  const failure = fail?.[rpc]
  return failure && new CsiError(failure.code, failure.message ?? '', `The plugin's "fail" option fails every ${rpc}.`)
}

function checkSecrets({ requiredSecrets }: PluginOptions, rpc: Rpc, secrets: Secrets): void {
  const sent = secrets.reveal()
  for (const [key, value] of Object.entries(requiredSecrets?.reveal() ?? {})) {
    if (sent[key] === value) continue
    const carried = secrets.keys().length > 0 ? `the keys ${secrets.keys().join(', ')}` : 'no secrets'
    const hint = `The plugin requires the right value for the secret "${key}", and ${rpc} carried ${carried}.`
    throw new CsiError('PERMISSION_DENIED', `missing or wrong secret ${key}`, hint)
  }
}
