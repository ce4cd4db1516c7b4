// One socket of a real driver: what it says of itself, and whether it is well.
import { statSync } from 'node:fs'
import { CsiError, type FingerprintRpc } from '../../domain/plugins/grpc.ts'
import type { PluginRole } from '../../domain/plugins/plugin.ts'
import { failedProbe, NOT_READY } from '../../domain/plugins/remote.ts'
import { InputError } from '../../lang/input-error.ts'
import type { Fingerprint } from '../csi.ts'
import type { Codec } from './codec.ts'
import type { Connection } from './connection.ts'
import { INTRODUCTIONS } from './messages.ts'

const PROBE_DEADLINE_MS = 5000

export class Service {
  readonly connection: Connection
  readonly #roles: readonly PluginRole[]
  /** As of the last probe. */
  fingerprint!: Fingerprint
  /** A node's socket may say so, and leave the controller's calls to another. */
  hasController = false

  constructor(connection: Connection, roles: readonly PluginRole[]) {
    this.connection = connection
    this.#roles = roles
  }

  /** Throws an `InputError` unless a CSI driver answers. It need not be ready yet. */
  async meet(): Promise<void> {
    const { socket } = this.connection
    if (!statSync(socket, { throwIfNoEntry: false })?.isSocket()) {
      throw new InputError(`there is no socket at ${socket}; start the driver first`)
    }
    try {
      await this.#introduce(await this.#ask('Probe', INTRODUCTIONS.Probe))
    } catch (error) {
      throw error instanceof CsiError ? new InputError(`no CSI driver answers at ${socket}: ${error.message}`) : error
    }
  }

  /** A driver that is back may be another version, so it is asked everything again. */
  async probe(): Promise<void> {
    const { problem } = this.fingerprint
    try {
      const isReady = await this.#ask('Probe', INTRODUCTIONS.Probe)
      if (!isReady) this.fingerprint = { ...this.fingerprint, problem: NOT_READY }
      else if (problem) await this.#introduce(isReady)
    } catch (error) {
      if (!(error instanceof CsiError)) throw error
      // The first error stands, since gRPC words each a little differently.
      if (!problem || problem === NOT_READY)
        this.fingerprint = { ...this.fingerprint, problem: failedProbe(error.message) }
    }
  }

  async #introduce(isReady: boolean): Promise<void> {
    const failures: Fingerprint['failures'] = {}
    const attempt = <T>(rpc: FingerprintRpc, codec: Codec<T>): Promise<T> =>
      this.#ask(rpc, codec).catch(({ message }: Error) => {
        failures[rpc] = message
        return codec.read({})
      })

    const info = await this.#ask('GetPluginInfo', INTRODUCTIONS.GetPluginInfo)
    if (!info.provider) throw new CsiError('INTERNAL', 'the reply to GetPluginInfo has no name', '')
    const services = await this.#ask('GetPluginCapabilities', INTRODUCTIONS.GetPluginCapabilities)
    const hasController = services.includes('CONTROLLER_SERVICE')
    const isController = hasController && this.#roles.includes('controller')
    const isNode = this.#roles.includes('node')
    const node = isNode ? await attempt('NodeGetInfo', INTRODUCTIONS.NodeGetInfo) : INTRODUCTIONS.NodeGetInfo.read({})
    if (isNode && !node.externalNodeId) failures.NodeGetInfo ??= 'its reply has no node ID'

    this.fingerprint = {
      ...info,
      ...node,
      maxVolumes: Number.isSafeInteger(node.maxVolumes) ? Math.max(node.maxVolumes, 0) : 0,
      requiresTopologies: services.includes('VOLUME_ACCESSIBILITY_CONSTRAINTS'),
      capabilities: isController
        ? await attempt('ControllerGetCapabilities', INTRODUCTIONS.ControllerGetCapabilities)
        : [],
      nodeCapabilities: isNode ? await attempt('NodeGetCapabilities', INTRODUCTIONS.NodeGetCapabilities) : [],
      mounts: true,
      problem: isReady ? undefined : NOT_READY,
      failures,
    }
    this.hasController = hasController
  }

  async #ask<T>(rpc: FingerprintRpc, codec: Codec<T>): Promise<T> {
    return codec.read(await this.connection.ask(rpc, PROBE_DEADLINE_MS))
  }
}
