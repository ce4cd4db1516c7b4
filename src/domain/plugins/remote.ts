// A real CSI driver that stands behind a plugin.

/** A real driver's sockets are absolute paths, which are named at the start and never afterwards. */
export interface RemotePlugin {
  id: string
  controller: string | undefined
  /** By the node's name. */
  nodes: Record<string, string>
  /** Whether a reset may unmount and delete what the emulator made. */
  disposable: boolean
}

/** Something that a real driver holds because the emulator asked for it. */
export interface RemoteEffect {
  kind: 'volume' | 'snapshot' | 'attachment' | 'staging' | 'mount'
  /** Tells it from the others of its kind, in words that a user can read. */
  name: string
  /** The node that can undo it; empty for the controller. */
  node: string
  /** The request that undoes it, as JSON. It may hold secrets. */
  request: string
  /** A disk or snapshot that storage may have held before it was asked for. Nothing ever deletes such a one. */
  isAdopted: boolean
}

/** Nomad's description of a plugin that answers its probe, but is not ready. */
export const NOT_READY = 'unhealthy'

export const failedProbe = (error: string): string => `failed fingerprinting with error: ${error}`
