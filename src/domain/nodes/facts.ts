// What a node says about itself. Every node is the same imaginary machine, with all that users' jobs commonly ask for.
import { LIMITS } from '../../lang/limits.ts'
import { BRIDGE_PLUGINS } from '../jobs/implied-constraints.ts'
import { metaWith } from './meta.ts'
import { MKDIR, type NodeIdentity } from './node.ts'

export const NOMAD_VERSION = '1.11.3'
export const NODE_ADDRESS = '127.0.0.1'
export const DRIVERS = ['docker', 'exec', 'podman', 'raw_exec']
export const MACHINE = { cores: 2, megahertz: 100_000, memoryMB: 65_536, diskMB: 262_144, disk: '/dev/sda' }

export interface NodeFacts {
  ID: string
  Name: string
  Datacenter: string
  NodeClass: string
  NodePool: string
  Attributes: Readonly<Record<string, string>>
  Meta: Readonly<Record<string, string>>
}

const SIGNALS =
  `ABRT ALRM BUS CONT FPE HUP ILL INT IO IOT KILL NULL PIPE PROF QUIT SEGV STOP SYS TERM TRAP TSTP TTIN TTOU
  USR1 USR2 WINCH XCPU XFSZ`.split(/\s+/)

const ATTRIBUTES = {
  'consul.version': '1.21.0',
  'cpu.arch': 'amd64',
  'cpu.numcores': String(MACHINE.cores),
  'cpu.totalcompute': String(MACHINE.megahertz),
  'kernel.arch': 'x86_64',
  'kernel.name': 'linux',
  'kernel.version': '6.1.0',
  'memory.totalbytes': String(MACHINE.memoryMB * 2 ** 20),
  'nomad.service_discovery': 'true',
  'nomad.version': NOMAD_VERSION,
  'os.name': 'debian',
  'os.signals': SIGNALS.map((name) => `SIG${name}`).join(','),
  'os.version': '12.11',
  [hostPluginAttribute(MKDIR)]: '0.0.1',
  'plugins.secrets.nomad.version': '1.0.0',
  'plugins.secrets.vault.version': '1.0.0',
  'unique.network.ip-address': NODE_ADDRESS,
  'unique.storage.volume': MACHINE.disk,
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
  const Attributes: Record<string, string> = { ...ATTRIBUTES, 'unique.hostname': name }
  for (const [plugin, { version }] of Object.entries(traits.hostPlugins)) {
    Attributes[hostPluginAttribute(plugin)] = version
  }
  return {
    ID: id,
    Name: name,
    Datacenter: datacenter,
    NodeClass: traits.class,
    NodePool: traits.pool,
    Attributes,
    Meta: metaWith(traits.meta),
  }
}

/** What `${name}` stands for on the node, if anything. */
function nodeVariable(node: NodeFacts, name: string): string | undefined {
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

/**
 * The text with the node's variables filled in, as a task sees its environment. Other variables stay, and so do
 * those that would make it longer than a name may be.
 */
export function interpolate(text: string, node: NodeFacts): string {
  let room: number = LIMITS.nameCharacters
  return text.replace(/\$\{([\w.-]+)\}/g, (variable, name: string) => {
    const value = nodeVariable(node, name) ?? variable
    room -= value.length
    return room < 0 ? variable : value
  })
}
