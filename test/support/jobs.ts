// Jobs that run on real Nomad and on the emulator alike. They name no path of the machine that runs them.

export type PluginType = 'monolith' | 'controller' | 'node'

/** The options of the simulated plugin, which reads them from CSI_SIM. */
export interface SimOptions {
  profile?: string
  capabilities?: string[]
  nodeCapabilities?: string[]
  stages?: boolean
  mounts?: boolean
  context?: Record<string, string>
  snapshotsReady?: boolean
  requiredSecrets?: Record<string, string>
  maxVolumes?: number
  topology?: Record<string, string>
  fail?: Record<string, { code: string; message: string }>
}

export interface PluginJobOptions {
  type?: PluginType
  sim?: SimOptions
}

export interface ClaimJobOptions {
  count?: number
  /** The name of the one node that may run the job. */
  node?: string
  /** Any other key overrides a field of the volume request, such as `ReadOnly`. */
  [volumeField: string]: unknown
}

/** The rig puts a program of this name on the agents' PATH. */
export const PLUGIN_COMMAND = 'csi-sim'

/** A system job that runs the simulated plugin as `id`. */
export function pluginJob(id: string, { type = 'monolith', sim = {} }: PluginJobOptions = {}): { Job: any } {
  const task = {
    Name: 'plugin',
    Driver: 'raw_exec',
    Config: { command: PLUGIN_COMMAND },
    Env: { CSI_SIM: JSON.stringify(sim), CSI_NODE: '${node.unique.name}', CSI_DIR: `${type}/${id}` },
    CSIPluginConfig: { ID: id, Type: type },
    Resources: { CPU: 20, MemoryMB: 256 },
  }
  const group = { Name: 'csi', Tasks: [task] }
  return { Job: { ID: `plugin-${id}-${type}`, Type: 'system', Datacenters: ['*'], TaskGroups: [group] } }
}

/** A service job whose every allocation claims the volume `source`. */
export function claimJob(id: string, source: string, options: ClaimJobOptions = {}): { Job: any } {
  const { count = 1, node, ...overrides } = options
  const modes = { AccessMode: 'single-node-writer', AttachmentMode: 'file-system' }
  const task = {
    Name: 'sleep',
    Driver: 'exec',
    Config: { command: '/bin/sleep', args: ['3600'] },
    VolumeMounts: [{ Volume: 'data', Destination: '/data' }],
    Resources: { CPU: 20, MemoryMB: 32 },
  }
  const group = {
    Name: 'app',
    Count: count,
    Update: { MaxParallel: 0 },
    Volumes: { data: { Name: 'data', Type: 'csi', Source: source, ...modes, ...overrides } },
    Tasks: [task],
  }
  const constraints = node ? [{ LTarget: '${node.unique.name}', Operand: '=', RTarget: node }] : []
  return { Job: { ID: id, Type: 'service', Datacenters: ['*'], Constraints: constraints, TaskGroups: [group] } }
}
