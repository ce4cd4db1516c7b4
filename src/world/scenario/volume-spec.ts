// Reads a volume spec as `nomad volume create` does: unknown keys are ignored at the top and refused inside blocks.
import type { StringMap } from '../../domain/volumes/volume.ts'
import { compareBytes } from '../../lang/go-text.ts'
import { HclError, select, type HclItem, type HclValue } from '../../lang/hcl/ast.ts'
import { parseHcl } from '../../lang/hcl/parse.ts'
import { InputError } from '../../lang/input-error.ts'
import type { Int64 } from '../../lang/int64.ts'
import { parseSize } from '../../lang/size.ts'
import { unknownName } from '../../lang/suggest.ts'
import type { VolumeEntry } from './volume-entry.ts'

/** Throws an `HclError`. */
export function readVolumeSpec(source: string): VolumeEntry {
  const items = parseHcl(source)
  if (text(items, 'type').toLowerCase() !== 'csi') {
    throw new HclError(select(items, 'type')[0]?.at ?? { line: 1, column: 1 }, 'a volume spec needs type = "csi"')
  }
  const [mount] = blocks(items, 'mount_options', ['fs_type', 'mount_flags'])
  const [topologyRequest] = blocks(items, 'topology_request', ['required', 'preferred'])
  return {
    id: text(items, 'id'),
    name: text(items, 'name'),
    namespace: text(items, 'namespace'),
    plugin: text(items, 'plugin_id'),
    externalId: text(items, 'external_id'),
    snapshotId: text(items, 'snapshot_id'),
    cloneId: text(items, 'clone_id'),
    capacityMin: size(items, 'capacity_min'),
    capacityMax: size(items, 'capacity_max'),
    capabilities: blocks(items, 'capability', ['access_mode', 'attachment_mode']).map((capability) => ({
      accessMode: text(capability, 'access_mode'),
      attachmentMode: text(capability, 'attachment_mode'),
    })),
    mountOptions: mount && { fsType: text(mount, 'fs_type'), mountFlags: texts(mount, 'mount_flags') },
    topologyRequest: topologyRequest && {
      required: topologies(topologyRequest, 'required'),
      preferred: topologies(topologyRequest, 'preferred'),
    },
    parameters: stringMap(items, 'parameters'),
    context: stringMap(items, 'context'),
    secrets: stringMap(items, 'secrets'),
  }
}

function scalar(value: HclValue, name: string): string {
  if (value.kind === 'list' || value.kind === 'object') throw new HclError(value.at, `${name}: expected a string`)
  if (value.kind === 'bool') return value.text === 'true' ? '1' : '0'
  return value.text
}

/** The last of several wins. */
function text(items: HclItem[], name: string): string {
  const item = select(items, name).at(-1)
  return item ? scalar(item.value, name) : ''
}

function texts(items: HclItem[], name: string): string[] | undefined {
  const value = select(items, name).at(-1)?.value
  if (value && value.kind !== 'list') throw new HclError(value.at, `${name}: expected a list`)
  return value?.values.map((entry) => scalar(entry, name))
}

function size(items: HclItem[], name: string): Int64 {
  const item = select(items, name).at(-1)
  if (!item) return 0
  const written = scalar(item.value, name)
  try {
    return parseSize(written || '0')
  } catch (error) {
    throw error instanceof InputError ? new HclError(item.at, `${name}: ${error.message}`) : error
  }
}

/** The content of each block called `name`. Without `allowed`, it may hold any key. */
function blocks(items: HclItem[], name: string, allowed?: string[]): HclItem[][] {
  return select(items, name).map((item) => {
    // The JSON form joins the keys of nested objects, as if they were labels.
    const content = item.keys.length > 0 ? [item] : item.value.kind === 'object' ? item.value.items : undefined
    if (!content) throw new HclError(item.at, `${name}: expected a block`)
    const stray = allowed && content.find(({ keys: [key = ''] }) => !allowed.includes(key))
    if (stray) throw new HclError(stray.at, `${name}: ${unknownName('key', stray.keys[0] ?? '', allowed)}`)
    return content
  })
}

/** Several blocks merge. Keys are sorted, as the CLI sends them. */
function stringMap(items: HclItem[], name: string): StringMap | undefined {
  const found = blocks(items, name)
  if (found.length === 0) return undefined
  const entries = found.flat().map(({ keys: [key = ''], value }) => [key, scalar(value, `${name}.${key}`)] as const)
  return Object.fromEntries(entries.sort(([a], [b]) => compareBytes(a, b)))
}

function topologies(request: HclItem[], name: string): StringMap[] {
  const found = blocks(blocks(request, name, ['topology']).flat(), 'topology', ['segments'])
  return found.map((topology) => stringMap(topology, 'segments')).filter((segments) => segments !== undefined)
}
