// A node as `PUT /_mock/nodes/:name` and scenarios describe it.
import { isIP } from 'node:net'
import { InputError } from '../../lang/input-error.ts'
import { requireSmall } from '../../lang/json/size.ts'
import { LIMITS } from '../../lang/limits.ts'
import { check } from '../../lang/shape/check.ts'
import {
  bool,
  converted,
  either,
  intBetween,
  list,
  nullable,
  object,
  oneOf,
  optional,
  record,
  string,
  type Of,
} from '../../lang/shape/shape.ts'
import { shortText } from '../../lang/shape/short-text.ts'
import { parseSize } from '../../lang/size.ts'
import { DEFAULT_RESOURCES, MIB } from './facts.ts'
import { DEFAULT_DATACENTER, MKDIR, type HostPlugin, type Node, type NodeVolume } from './node.ts'
import { ALL_POOLS, DEFAULT_POOL, POOL_NAME } from './pool.ts'

const HOST_PLUGIN_VERSION = '1.0.0'
const STATIC_DIRECTORY = '/srv'
const MOST_OF_A_RESOURCE = 2 ** 32
/** Of cores or devices, each of which a node lists. */
const MOST_UNITS = 1024

const poolName = converted(string, (name) => {
  if (name === ALL_POOLS) throw new InputError(`no node is in the pool "${ALL_POOLS}", which stands for every pool`)
  if (!POOL_NAME.test(name)) throw new InputError('expected 1 to 128 letters, digits, hyphens and underscores')
  return name
})

const size = converted(either(intBetween(0, Number.MAX_SAFE_INTEGER), converted(string, parseSize)), (bytes) => {
  if (typeof bytes === 'bigint') throw new InputError('must be less than 8 PiB')
  return bytes
})

const staticVolume = object({
  path: optional(string, `Only shown, never touched. Default: ${STATIC_DIRECTORY}/NAME`),
  readOnly: optional(bool),
})

const hostPlugin = object({
  capacity: optional(size, 'The size that it reports, in bytes or as 10GiB. Default: the minimum that is asked for'),
  version: optional(string, `Default: ${HOST_PLUGIN_VERSION}`),
})

const hostPlugins = converted(record(hostPlugin), (plugins): Record<string, HostPlugin> => {
  if (Object.hasOwn(plugins, MKDIR)) throw new InputError(`"${MKDIR}" is built in; give another plugin another name`)
  const entries = Object.entries(plugins)
  return Object.fromEntries(
    entries.map(([id, { capacity, version }]) => [id, { capacity, version: version || HOST_PLUGIN_VERSION }]),
  )
})

const uuid = converted(string, (id) => {
  if (!/^[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}$/i.test(id)) throw new InputError('expected a UUID')
  return id.toLowerCase()
})

const amount = intBetween(1, MOST_OF_A_RESOURCE)

const megabytes = converted(either(amount, converted(string, parseMegabytes)), (count) => check(amount, count))

const resources = object({
  cpu: optional(amount, `In MHz, over all cores. Default: ${DEFAULT_RESOURCES.cpu}`),
  cores: optional(intBetween(1, MOST_UNITS), `Default: ${DEFAULT_RESOURCES.cores}`),
  memory: optional(megabytes, 'In MB, as in a job, or as 8GiB. Default: 4TiB'),
  disk: optional(megabytes, 'Likewise'),
})

const devices = converted(record(intBetween(1, MOST_UNITS)), (counts) => {
  const wrong = Object.keys(counts).find((name) => !/^[^/]+\/[^/]+\/.+$/.test(name))
  if (wrong !== undefined) throw new InputError(`"${wrong}" is not vendor/type/model, as nvidia/gpu/T4 is`)
  if (Object.values(counts).reduce((sum, count) => sum + count, 0) > MOST_UNITS) {
    throw new InputError(`a node has ${MOST_UNITS} devices at most`)
  }
  return counts
})

const address = converted(string, (text) => {
  if (!isIP(text)) throw new InputError('expected an IP address')
  return text
})

export const nodeSpecShape = object({
  id: optional(uuid, 'The ID of a new node. Default: a generated one'),
  datacenter: optional(shortText, `Default: ${DEFAULT_DATACENTER}`),
  status: optional(
    oneOf(['ready', 'down']),
    'down means missed heartbeats, so with a lost_after the node turns disconnected. Default: ready',
  ),
  selinux: optional(nullable(object({ label: string })), 'The label that docker and podman put on mounts, such as z'),
  class: optional(shortText, 'What jobs know as ${node.class}'),
  pool: optional(poolName, `Its node pool, which is made if it does not exist. Default: ${DEFAULT_POOL}`),
  meta: optional(record(string), 'All of its static meta, which jobs know as ${meta.KEY}'),
  attributes: optional(
    record(nullable(string)),
    'What jobs know as ${attr.KEY}, laid over the built-in ones. null takes one away, and driver.NAME adds a driver',
  ),
  resources: optional(resources, 'Its size. Default: room for 10,000 tasks'),
  devices: optional(devices, 'How many it has of each device, by vendor/type/model'),
  hostNetworks: optional(record(address), "The address of each network that a port's host_network may name"),
  cniNetworks: optional(list(shortText), 'The names that may follow cni/ in the mode of a network'),
  hostVolumes: optional(record(staticVolume), 'All of its static host volumes, by name'),
  hostPlugins: optional(hostPlugins, 'All of its host volume plugins beside mkdir, by ID'),
})

/** What is left out stays as it was. */
export type NodeSpec = Of<typeof nodeSpecShape>

const MACHINE_KEYS = ['attributes', 'devices', 'hostNetworks', 'cniNetworks']

/** The node with this configuration, which it has yet to report. */
export function configured(node: Node, spec: NodeSpec): Node {
  requireSmall("a node's settings", { ...spec, hostVolumes: null }, LIMITS.settingsBytes)
  const { traits } = node
  const { selinux, meta: staticMeta = node.staticMeta, pool = traits.pool, hostPlugins = traits.hostPlugins } = spec
  const machine = Object.fromEntries(Object.entries(spec).filter(([key]) => MACHINE_KEYS.includes(key)))
  if (spec.resources) machine.resources = { ...traits.resources, ...spec.resources }
  return {
    ...node,
    datacenter: spec.datacenter || node.datacenter,
    selinuxLabel: selinux === undefined ? node.selinuxLabel : selinux?.label || undefined,
    staticMeta,
    traits: { ...traits, ...machine, class: spec.class ?? traits.class, pool, hostPlugins },
  }
}

export function staticVolumesOf(nodeId: string, volumes: NonNullable<NodeSpec['hostVolumes']>): NodeVolume[] {
  return Object.entries(volumes).map(([name, { path, readOnly = false }]) => ({
    nodeId,
    name,
    volumeId: '',
    path: path || `${STATIC_DIRECTORY}/${name}`,
    readOnly,
  }))
}

/** A number in quotes, as a template writes it, is in MB like any other. */
function parseMegabytes(text: string): number {
  return /^\d+$/.test(text) ? Number(text) : Math.floor(Number(parseSize(text)) / MIB)
}
