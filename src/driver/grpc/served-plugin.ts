// One copy of the simulated plugin, as a CSI client meets it.
import { mkdirSync, rmdirSync } from 'node:fs'
import { CsiError, RPCS, type Rpc } from '../../domain/plugins/grpc.ts'
import type { PluginOptions } from '../../domain/plugins/options.ts'
import { PROFILES } from '../../domain/plugins/profiles/index.ts'
import type { AttachedVolume } from '../../domain/plugins/storage.ts'
import { MAX_INT64 } from '../../lang/int64.ts'
import type { CsiRequest, Endpoint, Fingerprint } from '../csi.ts'
import type { Driver } from '../driver.ts'
import { bytesOf, larger } from '../simulated/sizes.ts'
import { at, text } from './codec.ts'
import { INTRODUCTIONS, MESSAGES, volumeEntry } from './messages.ts'
import { checkCall, checkCapabilities, checkPublish } from './required.ts'
import type { Answer } from './server.ts'

export interface ServedPlugin {
  driver: Driver
  endpoint: Endpoint
  options: PluginOptions
  fingerprint: Fingerprint
  /** Where a path that the client names lies for this process. */
  localPath(path: string): string
}

type Handlers = Record<string, (request: unknown) => unknown>

/** What is at each target path. */
type Published = Map<string, CsiRequest<'NodePublishVolume'>>

export function answersOf(plugin: ServedPlugin): Answer {
  const published: Published = new Map()
  const { checksProtocol } = PROFILES[plugin.options.profile ?? 'sim']
  const handlers = { ...introductions(plugin.fingerprint), ...calls(plugin, published), ...reports(plugin, published) }
  return async (rpc, request) => {
    checkCall(plugin.fingerprint, rpc, request)
    if (checksProtocol) checkCapabilities(rpc, request)
    if (checksProtocol && rpc === 'NodePublishVolume') {
      const wanted = MESSAGES.NodePublishVolume.request.read(request)
      checkPublish(plugin.fingerprint, wanted, published.get(wanted.targetPath))
    }
    const failure = plugin.options.fail?.[rpc]
    if (failure) throw new CsiError(failure.code, failure.message ?? '', '')
    return handlers[rpc]?.(request)
  }
}

function introductions(fingerprint: Fingerprint): Handlers {
  const { capabilities, nodeCapabilities = ['STAGE_UNSTAGE_VOLUME', 'EXPAND_VOLUME'], topology } = fingerprint
  const { requiresTopologies = topology !== null, externalNodeId = '' } = fingerprint
  return {
    Probe: () => INTRODUCTIONS.Probe.write(true),
    GetPluginInfo: () => INTRODUCTIONS.GetPluginInfo.write(fingerprint),
    GetPluginCapabilities: () => ({
      capabilities: [
        capabilities.length > 0 && { service: { type: 'CONTROLLER_SERVICE' } },
        requiresTopologies && { service: { type: 'VOLUME_ACCESSIBILITY_CONSTRAINTS' } },
        [...capabilities, ...nodeCapabilities].includes('EXPAND_VOLUME') && { volume_expansion: { type: 'ONLINE' } },
      ].filter(Boolean),
    }),
    ControllerGetCapabilities: () => INTRODUCTIONS.ControllerGetCapabilities.write(capabilities),
    NodeGetCapabilities: () => INTRODUCTIONS.NodeGetCapabilities.write(nodeCapabilities),
    NodeGetInfo: () => INTRODUCTIONS.NodeGetInfo.write({ ...fingerprint, externalNodeId }),
  }
}

/** Nothing is mounted at a target path: a task gets an empty folder. */
function calls({ driver, endpoint, localPath }: ServedPlugin, published: Published): Handlers {
  async function call<R extends Rpc>(rpc: R, wire: unknown): Promise<unknown> {
    const { request, response } = MESSAGES[rpc]
    return response.write(await driver.call(endpoint, rpc, request.read(wire)))
  }
  return {
    ...Object.fromEntries(RPCS.map((rpc) => [rpc, (wire: unknown) => call(rpc, wire)])),
    async NodePublishVolume(wire) {
      const request = MESSAGES.NodePublishVolume.request.read(wire)
      const response = await call('NodePublishVolume', wire)
      published.set(request.targetPath, request)
      unless(['EEXIST', 'ENOENT'], () => mkdirSync(localPath(request.targetPath)))
      return response
    },
    async NodeUnpublishVolume(wire) {
      const { targetPath } = MESSAGES.NodeUnpublishVolume.request.read(wire)
      const response = await call('NodeUnpublishVolume', wire)
      if (published.delete(targetPath)) unless(['ENOENT', 'ENOTEMPTY', 'EBUSY'], () => rmdirSync(localPath(targetPath)))
      return response
    },
  }
}

function unless(harmless: string[], work: () => void): void {
  try {
    work()
  } catch (error) {
    if (!harmless.includes((error as NodeJS.ErrnoException).code ?? '')) throw error
  }
}

/** The calls that a profile may declare, and that Nomad never makes. */
function reports({ driver, endpoint, options }: ServedPlugin, published: Published): Handlers {
  async function volumeIn(request: unknown): Promise<AttachedVolume> {
    const volumeId = text.read(at(request, 'volume_id'))
    const volume = (await driver.volumes(endpoint.plugin)).find(({ id }) => id === volumeId)
    if (!volume) throw new CsiError('NOT_FOUND', `volume ${volumeId} not found`, '')
    return volume
  }
  return {
    ControllerGetVolume: async (request) => volumeEntry.write(await volumeIn(request)),
    async GetCapacity() {
      const used = (await driver.volumes(endpoint.plugin)).reduce((sum, { bytes }) => sum + BigInt(bytes), 0n)
      return { available_capacity: String(larger(BigInt(bytesOf(options.capacity ?? MAX_INT64)) - used, 0)) }
    },
    async NodeGetVolumeStats(request) {
      const { id, bytes } = await volumeIn(request)
      const path = text.read(at(request, 'volume_path'))
      if (published.get(path)?.volumeId !== id)
        throw new CsiError('NOT_FOUND', `volume ${id} is not published at ${path}`, '')
      return { usage: [{ available: String(bytes), total: String(bytes), unit: 'BYTES' }], volume_condition: {} }
    },
  }
}
