import type { Endpoint } from '../../support/http.ts'

/** The management token's secret on both servers, when ACLs are on. */
export const ROOT_TOKEN = '00000000-0000-4000-8000-000000000001'

/** What a real client has in its configuration. The emulator takes the same in `PUT /_mock/nodes/:name`. */
export interface NodeSetup {
  class?: string
  pool?: string
  meta?: Record<string, string>
  /** A real client has the cores of its machine, whatever this says. */
  resources?: { cpu: number; cores: number; memory: number; disk: number }
  /** Loopback addresses only. */
  hostNetworks?: Record<string, '127.0.0.1' | '::1'>
  hostVolumes?: Record<string, { readOnly?: boolean }>
  hostPlugins?: Record<string, { capacity?: number; version?: string }>
}

export interface Needs {
  acl?: boolean
  nodes?: number
  /** By the node's name. */
  setups?: Record<string, NodeSetup>
  /** The emulator's quirks to switch on. */
  quirks?: string[]
  /** Records with every step the CSI calls that it caused. */
  calls?: boolean
}

/** A call that a plugin received, with the field names of test/reference/csi.proto. */
export interface CsiCall {
  rpc: string
  plugin: string
  request: any
}

/** Makes every such call to the plugin fail. */
export interface CsiFault {
  plugin: string
  rpc: string
  code: string
  message: string
}

/** A server that scenarios run on: real Nomad or the emulator. */
export interface Target extends Endpoint {
  isReal: boolean
  /** Every CSI call so far, oldest first. */
  calls(): CsiCall[]
  /** Replaces the faults that are in force. */
  setFaults(faults: CsiFault[]): Promise<void>
  /** Cuts a node's power, or brings it back. Real Nomad takes a while to notice, and cannot spare node-1, its server. */
  setNodeStatus(name: string, status: 'ready' | 'down'): Promise<void>
  /** Silences a node, as a broken network would, or lets it speak again. Unlike in a power cut, its tasks run on. */
  setHeartbeats(name: string, areSent: boolean): Promise<void>
  close(): Promise<void>
}
