// What a node says about itself. Unless its traits differ, it is an imaginary machine with all that users' jobs commonly ask for.
import { LIMITS } from '../../lang/limits.ts'
import { BRIDGE_PLUGINS } from '../jobs/implied-constraints.ts'
import { SIGNALS } from '../signals.ts'
import { metaWith, overlaid } from './meta.ts'
import { MKDIR, type NodeIdentity, type NodeResources, type NodeTraits } from './node.ts'

export const NOMAD_VERSION = '1.11.3'
export const NODE_ADDRESS = '127.0.0.1'
export const DISK_DEVICE = '/dev/sda'
export const MIB = 2 ** 20

/** Room for 10,000 tasks of the default size, and for plugins beside them. */
export const DEFAULT_RESOURCES: NodeResources = { cpu: 1_600_000, cores: 16, memory: 4_194_304, disk: 4_194_304 }

const DRIVERS = ['docker', 'exec', 'podman', 'raw_exec']

export interface NodeFacts {
  ID: string
  Name: string
  Datacenter: string
  NodeClass: string
  NodePool: string
  Attributes: Readonly<Record<string, string>>
  Meta: Readonly<Record<string, string>>
}

const ATTRIBUTES: Record<string, string> = {
  'consul.grpc': '8502',
  'consul.version': '1.21.0',
  'cpu.arch': 'amd64',
  'kernel.arch': 'x86_64',
  'kernel.name': 'linux',
  'kernel.version': '6.1.0',
  'nomad.service_discovery': 'true',
  'nomad.version': NOMAD_VERSION,
  'os.name': 'debian',
  'os.signals': [...SIGNALS.keys()].join(','),
  'os.version': '12.11',
  [hostPluginAttribute(MKDIR)]: '0.0.1',
  'plugins.cni.version.consul-cni': 'v1.7.0',
  'plugins.secrets.nomad.version': '1.0.0',
  'plugins.secrets.vault.version': '1.0.0',
  'unique.storage.volume': DISK_DEVICE,
  'vault.version': '1.20.0',
  ...Object.fromEntries(DRIVERS.map((name) => [`driver.${name}`, '1'])),
  ...Object.fromEntries(BRIDGE_PLUGINS.map((name) => [`plugins.cni.version.${name}`, 'v1.7.1'])),
}

/** The names that follow `${node.` in a job. */
export const NODE_VARIABLES = new Map<string, 'ID' | 'Name' | 'Datacenter' | 'NodeClass' | 'NodePool'>([
  ['node.unique.id', 'ID'],
  ['node.unique.name', 'Name'],
  ['node.datacenter', 'Datacenter'],
  ['node.class', 'NodeClass'],
  ['node.pool', 'NodePool'],
])

export function hostPluginAttribute(id: string): string {
  return `plugins.host_volume.${id}.version`
}

export function nodeFacts({ id, name, datacenter, traits }: NodeIdentity): NodeFacts {
  const { cpu, cores, memory, disk } = resourcesOf(traits)
  const Attributes: Record<string, string> = {
    ...ATTRIBUTES,
    'cpu.numcores': String(cores),
    'cpu.reservablecores': String(cores),
    'cpu.totalcompute': String(cpu),
    'memory.totalbytes': String(memory * MIB),
    'unique.hostname': name,
    'unique.network.ip-address': traits.hostNetworks?.default ?? NODE_ADDRESS,
    'unique.storage.bytesfree': String(disk * MIB),
    'unique.storage.bytestotal': String(disk * MIB),
  }
  for (const [plugin, { version }] of Object.entries(traits.hostPlugins)) {
    Attributes[hostPluginAttribute(plugin)] = version
  }
  return {
    ID: id,
    Name: name,
    Datacenter: datacenter,
    NodeClass: traits.class,
    NodePool: traits.pool,
    Attributes: overlaid(Attributes, traits.attributes),
    Meta: metaWith(traits.meta),
  }
}

export function resourcesOf({ resources }: NodeTraits): NodeResources {
  return resources ? { ...DEFAULT_RESOURCES, ...resources } : DEFAULT_RESOURCES
}

/** In MHz. A task that reserves a core takes as much of the node's CPU. */
export function coreSpeed({ cpu, cores }: NodeResources): number {
  return Math.floor(cpu / cores)
}

/** `driver.docker.privileged.enabled` is a setting of a driver, and names none. */
export function driversOf({ attributes }: NodeTraits): readonly string[] {
  if (!attributes) return DRIVERS
  const enabled = Object.entries(overlaid(ATTRIBUTES, attributes)).filter(([, value]) => ['1', 'true'].includes(value))
  return enabled.flatMap(([key]) => /^driver\.([^.]+)$/.exec(key)?.[1] ?? [])
}

/** What `${name}` stands for on the node, if anything. */
export function nodeVariable(node: NodeFacts, name: string): string | undefined {
  const field = NODE_VARIABLES.get(name)
  if (field) return node[field]
  const [, source, key = ''] = /^(attr|meta)\.(.*)$/s.exec(name) ?? []
  const values = source === 'attr' ? node.Attributes : node.Meta
  return source && Object.hasOwn(values, key) ? values[key] : undefined
}

/** One side of a constraint: a variable of the node, which it may lack, or plain text. */
export function resolveTarget(target: string, node: NodeFacts): string | undefined {
  return target.startsWith('${') ? nodeVariable(node, target.slice(2, -1)) : target
}

/** What each `${name}` stands for, if anything. */
export type Variables = (name: string) => string | undefined

/**
 * Fills variables into texts, as a task sees its environment. Unknown ones stay, and so do those that would add more
 * to all the texts together than a name may hold.
 */
export function interpolator(variables: Variables): (text: string) => string {
  let room: number = LIMITS.textLength
  return (text) =>
    text.replace(/\$\{([\w.-]+)\}/g, (variable, name: string) => {
      const value = variables(name) ?? variable
      room -= value === variable ? 0 : value.length
      return room < 0 ? variable : value
    })
}

export function interpolate(text: string, node: NodeFacts): string {
  return interpolator((name) => nodeVariable(node, name))(text)
}
