// The real driver behind one plugin: its sockets, its folders, and the account of what it was asked to make.
import { dirname } from 'node:path'
import { CsiError, NothingMounted, type Rpc } from '../../domain/plugins/grpc.ts'
import type { PluginRole } from '../../domain/plugins/plugin.ts'
import type { RemoteEffect, RemotePlugin } from '../../domain/plugins/remote.ts'
import type { Snapshot } from '../../domain/plugins/storage.ts'
import type { Store } from '../../store/store.ts'
import type { CsiRequest, CsiResponse, Endpoint, Fingerprint } from '../csi.ts'
import { Connection } from './connection.ts'
import { ONCE_ANSWERED, ONCE_SENT, undoingOf, undoneBy, type Effect } from './effects.ts'
import { idsBefore } from './listings.ts'
import type { MountFolders } from './mount-folders.ts'
import { Redaction } from './redaction.ts'
import { Service } from './service.ts'

type Paths = Partial<Record<'stagingPath' | 'targetPath' | 'volumePath', string>>

export class RealDriver {
  readonly plugin: RemotePlugin
  readonly folders: MountFolders
  readonly services: readonly Service[]
  readonly controller: Service | undefined
  /** The calls that wait for an answer, by name. */
  readonly unanswered = new Map<Promise<unknown>, Rpc>()
  isClosed = false
  readonly #store: Store
  readonly #peers: Set<RealDriver>

  /** `peers` are the drivers of all regions. It is among them until it is closed. */
  constructor(plugin: RemotePlugin, store: Store, folders: MountFolders, peers: Set<RealDriver>) {
    this.plugin = plugin
    this.#store = store
    this.folders = folders
    this.#peers = peers.add(this)
    const redaction = new Redaction()
    const sockets = { controller: plugin.controller ? [plugin.controller] : [], node: Object.values(plugin.nodes) }
    this.services = [...new Set([...sockets.controller, ...sockets.node])].map((socket) => {
      const roles = (['controller', 'node'] as const).filter((role) => sockets[role].includes(socket))
      return new Service(new Connection(socket, redaction), roles)
    })
    this.controller = this.#serviceOf('controller', '')
  }

  async meet(): Promise<void> {
    await Promise.all(this.services.map((service) => service.meet()))
  }

  /** What the last probe found, so that no job waits for a driver that hangs. */
  fingerprint({ role = 'node', nodeId = '' }: Endpoint): Fingerprint | undefined {
    const service = this.#serviceOf(role, this.#nameOf(nodeId))
    if (!service) return undefined
    const capabilities = (service.hasController && this.controller?.fingerprint.capabilities) || []
    return { ...service.fingerprint, capabilities, failures: { ...service.fingerprint.failures } }
  }

  effects(): RemoteEffect[] {
    return this.#store.remoteEffects.list(this.plugin.id)
  }

  call<R extends Rpc>({ role, nodeId = '' }: Endpoint, rpc: R, request: CsiRequest<R>): Promise<CsiResponse<R>> {
    const located: Paths = {}
    for (const key of ['stagingPath', 'targetPath', 'volumePath'] as const) {
      const path = (request as Paths)[key]
      if (path) located[key] = this.folders.locate(nodeId, path)
    }
    return this.#tracked(role === 'node' ? this.#nameOf(nodeId) : '', rpc, { ...request, ...located })
  }

  /** Two regions that create one name get one disk. The last to let go of it deletes it. */
  async undo(effect: RemoteEffect): Promise<void> {
    const isShared = [...this.#peers].some(
      (peer) => peer !== this && peer.#store.remoteEffects.get(this.plugin.id, effect),
    )
    if (isShared || effect.isAdopted) return this.#store.remoteEffects.delete(this.plugin.id, effect)
    const { rpc, request } = undoingOf(effect)
    await this.#tracked(effect.node, rpc, request).catch((error: unknown) => {
      if (!isGone(error)) throw error
    })
  }

  close(): void {
    this.isClosed = true
    this.#peers.delete(this)
    for (const { connection } of this.services) connection.close()
  }

  /** A create is idempotent, so its reply does not tell a new disk from an old one. Only a list from before does. */
  #isAdopted(made: Effect, response: unknown, before: ReadonlySet<string> | undefined): boolean {
    if (this.#isMadeHere(made)) return false
    if (before) return before.has(made.name)
    // A snapshot is younger than its source.
    return made.kind === 'volume' || !this.#isMadeHere({ kind: 'volume', name: (response as Snapshot).volumeId })
  }

  #isMadeHere(effect: Pick<Effect, 'kind' | 'name'>): boolean {
    return [...this.#peers].some((peer) => peer.#store.remoteEffects.get(this.plugin.id, effect)?.isAdopted === false)
  }

  #tracked<R extends Rpc>(node: string, rpc: R, request: CsiRequest<R>): Promise<CsiResponse<R>> {
    const answer = this.#send(node, rpc, request).finally(() => this.unanswered.delete(answer))
    this.unanswered.set(answer, rpc)
    return answer
  }

  async #send<R extends Rpc>(node: string, rpc: R, request: CsiRequest<R>): Promise<CsiResponse<R>> {
    const service = this.#serviceOf(rpc.startsWith('Node') ? 'node' : 'controller', node)
    if (!service)
      throw new CsiError(
        'UNAVAILABLE',
        'the plugin is not running',
        `No socket was named for ${node || 'its controller'}.`,
      )
    const { stagingPath = '', targetPath = '' } = request as Paths
    // As the specification says, and Nomad does: the staging folder is ours to make, and the target the driver's.
    if (rpc === 'NodeStageVolume') this.folders.make(stagingPath)
    if (rpc === 'NodePublishVolume') this.folders.make(dirname(targetPath))

    const { remoteEffects } = this.#store
    const begun = ONCE_SENT[rpc]?.(request)
    if (begun) remoteEffects.put(this.plugin.id, { ...begun, node, isAdopted: false })
    const before = this.plugin.disposable ? await idsBefore(service, rpc, request) : undefined
    const response = await service.connection.call(rpc, request).catch((error: unknown) => {
      if (isGone(error)) this.#forget(rpc, request)
      throw rpc === 'NodeUnpublishVolume' ? this.#afterRemoving(targetPath, error) : error
    })
    this.#forget(rpc, request)
    const made = ONCE_ANSWERED[rpc]?.(request, response)
    if (made) remoteEffects.put(this.plugin.id, { ...made, node, isAdopted: this.#isAdopted(made, response, before) })
    return response
  }

  /** Nomad tries to remove the target itself. If it can, nothing was mounted. */
  #afterRemoving(targetPath: string, error: unknown): unknown {
    if (!(error instanceof CsiError)) return error
    return this.folders.prune(targetPath) ? new NothingMounted(error.code, error.description, error.hint) : error
  }

  #forget(rpc: Rpc, request: CsiRequest<Rpc>): void {
    const undone = undoneBy(rpc, request)
    if (!undone) return
    this.#store.remoteEffects.delete(this.plugin.id, undone)
    const { stagingPath, targetPath = stagingPath } = request as Paths
    if (targetPath) this.folders.prune(targetPath)
  }

  #nameOf(nodeId: string): string {
    return this.#store.nodes.get(nodeId)?.name ?? nodeId
  }

  #serviceOf(role: PluginRole, node: string): Service | undefined {
    const socket = role === 'controller' ? this.plugin.controller : this.plugin.nodes[node]
    return this.services.find(({ connection }) => connection.socket === socket)
  }
}

function isGone(error: unknown): boolean {
  return error instanceof CsiError && error.code === 'NOT_FOUND'
}
