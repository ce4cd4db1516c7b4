// A variable as a scenario declares it, and the spec files of `nomad var put`, read as that command reads them.
import { HclError, type HclItem } from '../../lang/hcl/ast.ts'
import { parseHcl } from '../../lang/hcl/parse.ts'
import * as hcl from '../../lang/hcl/values.ts'
import { InputError } from '../../lang/input-error.ts'
import { decodeJson } from '../../lang/shape/decode.ts'
import { map, object, optional, record, string, struct, type Of } from '../../lang/shape/shape.ts'
import { unknownName } from '../../lang/suggest.ts'
import { withoutToken } from './paste-errors.ts'

export const variableEntryShape = object({
  file: optional(string, 'A spec of `nomad var put`, in HCL or JSON, relative to the scenario. Keys beside it win'),
  path: optional(string, 'Such as nomad/jobs/db'),
  namespace: optional(string),
  items: optional(record(string), 'They are added to those of the file'),
})

export type VariableEntry = Omit<Of<typeof variableEntryShape>, 'file'>

const HCL_KEYS = ['path', 'namespace', 'items', 'create_index', 'modify_index', 'create_time', 'modify_time']

const jsonSpecShape = struct('api.Variable', { Path: string, Namespace: string, Items: map(string) })

/**
 * The file's name tells its format. `beside` is as the command's arguments: its path and namespace win, and its items
 * are added. A spec need not have a path. Throws an `InputError`, which names no value.
 */
export function readVariableSpec(file: string, source: string, beside: VariableEntry = {}): VariableEntry {
  const spec = file.toLowerCase().endsWith('.json') ? jsonSpecOf(file, source) : hclSpecOf(source)
  const path = spec.path.replace(/^[ /]+/, '').replace(/(?<![ /])[ /]+$/, '')
  return { path, namespace: spec.namespace, ...beside, items: { ...spec.items, ...beside.items } }
}

function jsonSpecOf(file: string, source: string): Required<VariableEntry> {
  try {
    const { Path, Namespace, Items } = decodeJson(jsonSpecShape, source)
    return { path: Path, namespace: Namespace, items: Items ?? {} }
  } catch (error) {
    throw error instanceof InputError ? new InputError(`${file}: ${error.message}`) : error
  }
}

function hclSpecOf(source: string): Required<VariableEntry> {
  const written = parsedQuietly(source)
  const stray = written.find(({ keys: [key = ''] }) => !HCL_KEYS.includes(key))
  if (stray) throw new HclError(stray.at, unknownName('key', stray.keys[0] ?? '', HCL_KEYS))
  const fields = hcl.merged(written)
  const [path, namespace, items] = ['path', 'namespace', 'items'].map((name) => hcl.fieldOf(fields, name))
  return {
    path: path ? hcl.convertedText(path) : '',
    namespace: namespace ? hcl.convertedText(namespace) : '',
    items: Object.fromEntries(items ? hcl.convertedEntries(items) : []),
  }
}

function parsedQuietly(source: string): HclItem[] {
  try {
    return parseHcl(source)
  } catch (error) {
    throw error instanceof HclError ? new HclError(error.at, withoutToken(error.reason)) : error
  }
}
