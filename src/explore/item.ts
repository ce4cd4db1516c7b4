// What the summary of a world is made of.
import { DEFAULT_NAMESPACE } from '../domain/acl/records.ts'
import { namesIn, quote } from './noise.ts'

/** One thing in a world. */
export interface Item {
  /** Such as `volume "db"`. Several things may have the same. */
  subject: string
  /** By topic, each as the rest of a sentence, such as `holds no data`. */
  facts?: Record<string, string>
  /** By field. They are compared and never shown, since a user's text may hold a secret. */
  values?: Record<string, string>
  /** The subject of a hazard is a whole sentence. A world that lacks a hazard does not differ by that. */
  isHazard?: boolean
}

export type Summary = readonly Item[]

export const EVERYTHING = { order: 'id', reverse: false, limit: -1 } as const

export function namesInSummary(summary: Summary): string[] {
  return summary.flatMap(({ subject, facts = {} }) => [subject, ...Object.values(facts)].flatMap(namesIn))
}

export function named(sort: string, name: string, namespace = DEFAULT_NAMESPACE): string {
  return `${sort} ${quote(name)}${namespace === DEFAULT_NAMESPACE ? '' : ` in namespace ${quote(namespace)}`}`
}

/** One text for each field, by its path. */
export function valuesOf(fields: object, skipped?: ReadonlySet<string>): Record<string, string> {
  const values: Record<string, string> = {}
  function add(path: string, value: unknown, isUsersMap: boolean): void {
    if (typeof value !== 'object') return void (values[path] = String(value))
    for (const [key, inner] of Object.entries(value ?? {})) {
      if (!isUsersMap && skipped?.has(key)) continue
      const innerPath = Array.isArray(value) ? `${path}[${key}]` : path ? `${path}.${key}` : key
      add(innerPath, inner, isUsersMap || ['Env', 'Meta', 'Config'].includes(key))
    }
  }
  add('', fields, false)
  return values
}
