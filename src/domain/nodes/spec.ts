// A node as `PUT /_mock/nodes/:name` and scenarios describe it.
import { InputError } from '../../lang/input-error.ts'
import { requireSmall } from '../../lang/json/size.ts'
import { LIMITS } from '../../lang/limits.ts'
import {
  bool,
  converted,
  either,
  intBetween,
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
import { DEFAULT_DATACENTER, MKDIR, type HostPlugin, type Node, type NodeVolume } from './node.ts'
import { ALL_POOLS, DEFAULT_POOL, POOL_NAME } from './pool.ts'

const HOST_PLUGIN_VERSION = '1.0.0'
const STATIC_DIRECTORY = '/srv'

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

export const nodeSpecShape = object({
  datacenter: optional(shortText, `Default: ${DEFAULT_DATACENTER}`),
  status: optional(oneOf(['ready', 'down']), 'A node that goes down loses its allocations. Default: ready'),
  selinux: optional(nullable(object({ label: string })), 'The label that docker and podman put on mounts, such as z'),
  class: optional(shortText, 'What jobs know as ${node.class}'),
  pool: optional(poolName, `Its node pool, which is made if it does not exist. Default: ${DEFAULT_POOL}`),
  meta: optional(record(string), 'All of its static meta, which jobs know as ${meta.KEY}'),
  hostVolumes: optional(record(staticVolume), 'All of its static host volumes, by name'),
  hostPlugins: optional(hostPlugins, 'All of its host volume plugins beside mkdir, by ID'),
})

/** What is left out stays as it was. */
export type NodeSpec = Of<typeof nodeSpecShape>

/** The node with this configuration, which it has yet to report. */
export function configured(node: Node, spec: NodeSpec): Node {
  requireSmall("a node's settings", { ...spec, hostVolumes: null }, LIMITS.nodeBytes)
  const { traits } = node
  const { selinux, meta: staticMeta = node.staticMeta, pool = traits.pool, hostPlugins = traits.hostPlugins } = spec
  return {
    ...node,
    datacenter: spec.datacenter || node.datacenter,
    selinuxLabel: selinux === undefined ? node.selinuxLabel : selinux?.label || undefined,
    staticMeta,
    traits: { ...traits, class: spec.class ?? traits.class, pool, hostPlugins },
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
