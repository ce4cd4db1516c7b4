// Fills the placeholders in a profile's IDs, contexts and texts. What a user wrote is put in as it is, and never read again.
import { createHash } from 'node:crypto'
import type { Template } from '../../domain/plugins/profiles/profile.ts'
import type { Int64 } from '../../lang/int64.ts'

export interface Facts {
  /** What `{hex:N}`, `{digits:N}` and `{uuid}` are made from. The same seed gives the same values. */
  seed?: string
  /** For `{param:KEY}`; for `{trimmed:KEY}`, without outer slashes; and for `{length:KEY}`, in four hex digits. */
  parameter?(key: string): string | undefined
  [placeholder: string]: string | Int64 | boolean | Facts['parameter']
}

export function fill(template: Template, facts: Facts): string {
  return template.replace(/\{(\w+)(?::([^}]+))?\}/g, (_, name: string, argument: string = '', position: number) => {
    const parameter = (): string => facts.parameter?.(argument) ?? ''
    switch (name) {
      case 'param':
        return parameter()
      case 'trimmed':
        return withoutOuterSlashes(parameter())
      case 'length':
        return parameter().length.toString(16).padStart(4, '0')
      case 'hex':
        return digest(`${facts.seed} ${position}`).slice(0, Number(argument))
      case 'digits':
        return String(BigInt(`0x${digest(`${facts.seed} ${position}`)}`)).slice(-Number(argument))
      case 'uuid':
        return digest(`${facts.seed}`).replace(/^(.{8})(.{4}).(.{3}).(.{3})(.{12}).*/, '$1-$2-4$3-8$4-$5')
      default:
        return String(facts[name] ?? '')
    }
  })
}

export function fillAll(templates: Record<string, Template> = {}, facts: Facts): Record<string, string> {
  return Object.fromEntries(Object.entries(templates).map(([key, template]) => [key, fill(template, facts)]))
}

/** Whether nobody could work the ID out from the request. */
export function isOpaque(template: Template): boolean {
  return /\{(hex|digits|uuid)\b/.test(template)
}

/** For a hint: `vol-{name}` is `vol-NAME`, and `vol-{hex:8}` is `vol-HEX`. */
export function formOf(template: Template): string {
  return template.replace(/\{(?:param:|trimmed:)?(\w+)[^}]*\}/g, (_, name: string) => name.toUpperCase())
}

function withoutOuterSlashes(path: string): string {
  return path.replace(/^\/+|(?<!\/)\/+$/g, '')
}

function digest(seed: string): string {
  return createHash('sha256').update(seed).digest('hex')
}
