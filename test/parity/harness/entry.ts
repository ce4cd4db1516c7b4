// What is kept of a reply: one line of a recording.
import { SCALAR } from '../../support/exact-json.ts'
import type { Reply } from '../../support/http.ts'
import { marked } from './indexes.ts'
import type { CsiCall } from './target.ts'

export interface Entry {
  step: string
  request?: string
  /** Why the emulator answers otherwise on purpose. */
  differs?: string
  status?: number
  headers?: Record<string, string>
  /** A body that is not JSON. */
  text?: string
  /** A JSON body, or the value of a note. */
  body?: any
  /** The white space of a JSON body that is not compact. */
  layout?: string
  /** The \u escapes that a JSON body uses. */
  escapes?: string[]
  calls?: CsiCall[]
}

const UNCOMPARED_HEADER = /^(date|connection|keep-alive|content-length|transfer-encoding|x-mock-.*)$/

export function comparedHeaders(headers: Reply['headers']): Record<string, string> {
  const compared = Object.entries(headers).filter(([name]) => !UNCOMPARED_HEADER.test(name))
  return Object.fromEntries(compared.map(([name, value]) => [name, withIndexMarked(name, String(value))]))
}

function withIndexMarked(header: string, value: string): string {
  if (header === 'x-nomad-index') return value.replace(/^[1-9]\d*$/, marked)
  if (header === 'x-nomad-nexttoken') return value.replace(/^\d+(?=\.[0-9a-f-]{36}$)/, marked)
  return value
}

/** What parsing a JSON text would hide of the way it was written. */
export function spelling(json: string): Pick<Entry, 'layout' | 'escapes'> {
  const layout = json.replace(SCALAR, '_')
  const escapes = [...new Set(json.match(/\\u[0-9a-fA-F]{4}|\\./g))].filter((escape) => escape[1] === 'u').sort()
  return { ...(/\s/.test(layout) && { layout }), ...(escapes.length > 0 && { escapes }) }
}

/** Drops zero values, which gRPC cannot tell from absent ones. A message that is present stays, even when empty. */
export function withoutZeroValues(message: any): any {
  if (Array.isArray(message)) return message.map(withoutZeroValues)
  if (message === null || typeof message !== 'object') return message
  const fields = Object.entries(message).filter(([name, value]) => !isZero(name, value))
  return Object.fromEntries(fields.map(([name, value]) => [name, isMap(name) ? value : withoutZeroValues(value)]))
}

const isMap = (field: string) => /^(secrets|segments|parameters|mutableParameters|context|publishContext)$/.test(field)

function isZero(field: string, value: unknown): boolean {
  return !value || ((Array.isArray(value) || isMap(field)) && Object.keys(value).length === 0)
}
