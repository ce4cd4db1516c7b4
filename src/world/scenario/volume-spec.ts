// Reads a volume spec as `nomad volume create` does, oddities included, so that a file gives the same volume either way.
// Unknown keys are ignored at the top, and refused in the blocks that have fixed keys.
import type { StringMap } from '../../domain/volumes/volume.ts'
import { compareBytes, parseBool } from '../../lang/go-text.ts'
import { HclError, select, type HclItem } from '../../lang/hcl/ast.ts'
import { parseHcl } from '../../lang/hcl/parse.ts'
import * as hcl from '../../lang/hcl/values.ts'
import { InputError } from '../../lang/input-error.ts'
import type { Int64 } from '../../lang/int64.ts'
import { parseSize } from '../../lang/size.ts'
import { unknownName } from '../../lang/suggest.ts'
import type { VolumeEntry } from './volume-entry.ts'

const TOP = { line: 1, column: 1 }

/** `beside` holds the scenario's own keys, which replace what the spec says. Throws an `HclError`. */
export function readVolumeSpec(source: string, beside: VolumeEntry = {}): VolumeEntry {
  const items = parseHcl(source)
  const type = select(items, 'type').at(-1)
  const kind = type && hcl.writtenText({ name: 'type', value: type.value }).toLowerCase()
  if (kind === 'host') return { ...hostVolumeOf(items), ...beside }
  if (kind !== 'csi') throw new HclError(type?.at ?? TOP, 'a volume spec needs type = "csi" or type = "host"')
  const entry = { ...csiVolumeOf(items), ...beside }
  requireEssentials(entry, items)
  return entry
}

/** Nomad would refuse these too, but its hint speaks of the API's keys. */
function requireEssentials({ id, plugin, capabilities }: VolumeEntry, items: HclItem[]): void {
  if (!id) throw new HclError(TOP, 'a volume spec needs an id')
  if (!plugin) throw new HclError(TOP, 'a volume spec needs a plugin_id')
  if (capabilities?.length) return
  const [mode] = [...select(items, 'access_mode'), ...select(items, 'attachment_mode')]
  if (mode) throw new HclError(mode.at, 'move access_mode and attachment_mode into a capability block')
  throw new HclError(TOP, 'a volume spec needs a capability block, without a label')
}

/** Where the CLI has two spellings of a key, the one that wins is given here. */
function csiVolumeOf(items: HclItem[]): VolumeEntry {
  const fields = hcl.merged(items)
  const [mount] = unlabelled(items, 'mount_options')
  return {
    id: text(fields, 'ID'),
    name: text(fields, 'Name'),
    namespace: text(fields, 'Namespace'),
    plugin: text(fields, 'plugin_id'),
    externalId: text(fields, 'external_id'),
    snapshotId: text(fields, 'snapshot_id'),
    cloneId: text(fields, 'clone_id'),
    capacity: read(fields, 'Capacity', hcl.convertedInteger),
    capacityMin: size(items, 'capacity_min'),
    capacityMax: size(items, 'capacity_max'),
    capabilities: unlabelled(items, 'capability').map(capabilityOf),
    mountOptions: mount && mountOptionsOf(mount),
    topologyRequest: select(items, 'topology_request').map(topologyRequestOf).at(-1),
    parameters: read(fields, 'parameters', stringMap),
    context: read(fields, 'context', stringMap),
    secrets: read(fields, 'secrets', stringMap),
  }
}

function hostVolumeOf(items: HclItem[]): VolumeEntry {
  const fields = hcl.merged(items)
  return {
    type: 'host',
    id: text(fields, 'id'),
    name: text(fields, 'name'),
    namespace: text(fields, 'Namespace'),
    plugin: text(fields, 'plugin_id'),
    node: text(fields, 'node_id'),
    pool: text(fields, 'node_pool'),
    hostPath: text(fields, 'host_path'),
    capacity: size(items, 'capacity'),
    capacityMin: size(items, 'capacity_min'),
    capacityMax: size(items, 'capacity_max'),
    capabilities: unlabelled(items, 'capability').map(capabilityOf),
    constraints: unlabelled(items, 'constraint').flatMap(constraintOf),
    parameters: read(fields, 'parameters', stringMap),
  }
}

function read<T>(fields: HclItem[], name: string, convert: (field: hcl.Field) => T): T | undefined {
  const field = hcl.fieldOf(fields, name)
  return field && convert(field)
}

function text(fields: HclItem[], name: string): string {
  return read(fields, name, hcl.convertedText) ?? ''
}

function stringMap(field: hcl.Field): StringMap {
  return sortedMap(hcl.convertedEntries(field))
}

/** The CLI sends keys in this order. Of two that are the same, the later wins. */
function sortedMap(entries: [string, string][]): StringMap {
  return Object.fromEntries(entries.sort(([a], [b]) => compareBytes(a, b)))
}

function unlabelled(items: HclItem[], name: string): HclItem[] {
  return select(items, name).filter(({ keys }) => keys.length === 0)
}

/** Here the first of several wins, and a list or a block is passed over. */
function size(items: HclItem[], name: string): Int64 {
  const [item] = unlabelled(items, name)
  if (!item || !('text' in item.value)) return 0
  try {
    if (/^\s|\n/.test(item.value.text)) throw new InputError('a size starts with its number, and fits on one line')
    return parseSize(item.value.text || '0')
  } catch (error) {
    throw error instanceof InputError ? new HclError(item.at, `${name}: ${error.message}`) : error
  }
}

function fieldsOfBlock({ value, at }: HclItem, name: string, allowed: string[]): HclItem[] {
  if (value.kind !== 'object') throw new HclError(at, `${name}: expected a block`)
  const stray = value.items.find(({ keys: [key = ''] }) => !allowed.includes(key))
  if (stray) throw new HclError(stray.at, `${name}: ${unknownName('key', stray.keys[0] ?? '', allowed)}`)
  return hcl.merged(value.items)
}

function capabilityOf(block: HclItem): { accessMode: string; attachmentMode: string } {
  const fields = fieldsOfBlock(block, 'capability', ['access_mode', 'attachment_mode'])
  return { accessMode: text(fields, 'access_mode'), attachmentMode: text(fields, 'attachment_mode') }
}

/** Of several shorthands in one block, the last in this list wins. */
const OPERATOR_KEYS = ['version', 'semver', 'regexp', 'set_contains']

function constraintOf(block: HclItem): NonNullable<VolumeEntry['constraints']> {
  const allowed = ['attribute', 'operator', 'value', 'distinct_hosts', 'distinct_property', ...OPERATOR_KEYS]
  const fields = fieldsOfBlock(block, 'constraint', allowed)
  const has = (key: string): boolean => hcl.fieldOf(fields, key) !== undefined
  if (has('distinct_hosts') && parseBool(text(fields, 'distinct_hosts')) === false) return []
  const shorthand = OPERATOR_KEYS.findLast(has)
  const operator = ['distinct_property', 'distinct_hosts'].find(has) ?? shorthand ?? text(fields, 'operator')
  return [{ attribute: text(fields, 'attribute'), operator, value: text(fields, shorthand ?? 'value') }]
}

function mountOptionsOf(block: HclItem): VolumeEntry['mountOptions'] {
  const fields = fieldsOfBlock(block, 'mount_options', ['fs_type', 'mount_flags'])
  return {
    fsType: read(fields, 'fs_type', hcl.writtenText),
    mountFlags: read(fields, 'mount_flags', hcl.elementsOf)?.map(hcl.writtenText),
  }
}

/** A labelled block asks for nothing. The JSON form makes one of `{ "topology_request": { "required": { … } } }`. */
function topologyRequestOf(block: HclItem): VolumeEntry['topologyRequest'] {
  if (block.keys.length > 0) return {}
  const fields = fieldsOfBlock(block, 'topology_request', ['required', 'preferred'])
  return { required: read(fields, 'required', topologiesOf), preferred: read(fields, 'preferred', topologiesOf) }
}

/** Only the first `required` or `preferred` with content counts, and each `segments` in it is a topology of its own. */
function topologiesOf(field: hcl.Field): StringMap[] | undefined {
  const ofEach = hcl.elementsOf(field).map(within('topology', within('segments', segmentsOf)))
  return ofEach.find((topologies) => topologies.length > 0)
}

function segmentsOf(block: hcl.Field): StringMap[] {
  const members = hcl.membersOf(block)
  return members.length > 0 ? [sortedMap(members.map(([key, value]) => [key, hcl.writtenText(value)]))] : []
}

/** Reads the blocks called `wanted`. Those of other names must have the same form, and are dropped. */
function within(wanted: string, readBlock: (block: hcl.Field) => StringMap[]): (parent: hcl.Field) => StringMap[] {
  return (parent) =>
    hcl.membersOf(parent).flatMap(([name, blocks]) => {
      const found = hcl.elementsOf(blocks).flatMap(readBlock)
      return name === wanted ? found : []
    })
}
