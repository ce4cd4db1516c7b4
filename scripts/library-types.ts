// The library's types of what users write, printed from the shapes that check it.
import type { Resource } from '../src/http/route.ts'
import type { Shape } from '../src/lang/shape/shape.ts'
import { callFaultShape, routeFaultShape } from '../src/world/fault-spec.ts'
import { scenarioShape } from '../src/world/scenario/shape.ts'

const BODIES = {
  PluginSettings: 'putPlugin',
  Disk: 'putDisk',
  NodeSettings: 'putNode',
  PluginReport: 'reportPluginHealth',
  ClaimRequest: 'claimVolume',
  Exit: 'exitAllocation',
  ExitRule: 'addExitRule',
  TokenRequest: 'createPresetToken',
  Stub: 'addStub',
}
const REPLIES = {
  PresetToken: 'createPresetToken',
  LeastPrivilege: 'readLeastPrivilege',
  Mount: 'listMounts',
  ClockReading: 'readClock',
  StorageItem: 'listStorage',
}

/** The types that are printed so far, which later ones may build on. */
type Named = [name: string, fields: Record<string, Shape>][]

export function libraryTypes(resources: readonly Resource[]): string {
  const routes = resources.flatMap(({ routes }) => routes)
  const shapesOf = (part: 'body' | 'reply', names: Record<string, string>) =>
    Object.entries(names).map(([type, name]) => [type, routes.find((route) => route.name === name)![part]!] as const)
  const others = { CallFault: callFaultShape, RouteFault: routeFaultShape, WrittenScenario: scenarioShape }

  const named: Named = []
  const types = [...shapesOf('body', BODIES), ...shapesOf('reply', REPLIES), ...Object.entries(others)].map(
    ([name, whole]) => {
      const shape = whole.kind === 'list' ? whole.of : whole
      const text = `export type ${name} = ${typeOf(shape, '', named)}\n`
      if (shape.kind === 'struct') named.push([name, shape.fields])
      return text
    },
  )
  return ['// Written by `npm run generate` from the shapes of the controls and of a scenario.\n', ...types].join('\n')
}

function typeOf(shape: Shape, indent: string, named: Named): string {
  switch (shape.kind) {
    case 'string':
      return shape.choices?.map((choice) => `'${choice}'`).join(' | ') ?? 'string'
    case 'time':
      return 'string'
    case 'bool':
      return 'boolean'
    case 'int':
      return shape.max === undefined ? 'number | bigint' : 'number'
    case 'float':
      return 'number'
    case 'any':
      return 'unknown'
    case 'list':
      return `Array<${typeOf(shape.of, indent, named)}>`
    case 'map':
      return `Record<string, ${typeOf(shape.of, indent, named)}>`
    case 'nullable':
      return `${typeOf(shape.of, indent, named)} | null`
    case 'either':
      return shape.options.map((option) => typeOf(option, indent, named)).join(' | ')
    case 'converted':
      return typeOf(shape.from, indent, named)
    case 'struct': {
      const [first, ...others] = Object.values(shape.fields)
      // A table with one kind of entry, such as the calls to fail.
      if (others.length > 0 && first.kind === 'struct' && others.every((field) => field === first)) {
        const keys = Object.keys(shape.fields).map((name) => `'${name}'`)
        return `Partial<Record<${keys.join(' | ')}, ${typeOf(first, indent, named)}>>`
      }
      const inner = `${indent}  `
      const isPart = (fields: Named[number][1]) =>
        Object.entries(fields).every(([key, own]) => shape.fields[key] === own)
      const [base, inherited = {}] = named.findLast(([, fields]) => isPart(fields)) ?? []
      const own = Object.entries(shape.fields).filter(([name]) => !(name in inherited))
      if (base && own.length === 0) return base
      const lines = own.flatMap(([name, field]) => [
        ...(field.description ? [`/** ${field.description.replaceAll('*/', '*\\/')} */`] : []),
        `${/^[\w$]+$/.test(name) ? name : `'${name}'`}${field.optional ? '?' : ''}: ${typeOf(field, inner, named)}`,
      ])
      return `${base ? `${base} & ` : ''}{\n${lines.map((line) => `${inner}${line}\n`).join('')}${indent}}`
    }
  }
}
