// The TypeScript type of a scenario as users write it, printed from the shape that checks it.
import type { Shape } from '../src/lang/shape/shape.ts'

export function scenarioTypes(shape: Shape): string {
  const heading = '// Written by `npm run generate` from world/scenario/shape.ts.'
  return `${heading}\n\nexport interface WrittenScenario ${typeOf(shape, '')}\n`
}

function typeOf(shape: Shape, indent: string): string {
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
      return `Array<${typeOf(shape.of, indent)}>`
    case 'map':
      return `Record<string, ${typeOf(shape.of, indent)}>`
    case 'nullable':
      return `${typeOf(shape.of, indent)} | null`
    case 'either':
      return shape.options.map((option) => typeOf(option, indent)).join(' | ')
    case 'converted':
      return typeOf(shape.from, indent)
    case 'struct': {
      const [first, ...others] = Object.values(shape.fields)
      // A table with one kind of entry, such as the calls to fail.
      if (others.length > 0 && first.kind === 'struct' && others.every((field) => field === first)) {
        const keys = Object.keys(shape.fields).map((name) => `'${name}'`)
        return `Partial<Record<${keys.join(' | ')}, ${typeOf(first, indent)}>>`
      }
      const inner = `${indent}  `
      const lines = Object.entries(shape.fields).flatMap(([name, field]) => [
        ...(field.description ? [`/** ${field.description.replaceAll('*/', '*\\/')} */`] : []),
        `${/^[\w$]+$/.test(name) ? name : `'${name}'`}${field.optional ? '?' : ''}: ${typeOf(field, inner)}`,
      ])
      return `{\n${lines.map((line) => `${inner}${line}\n`).join('')}${indent}}`
    }
  }
}
