// Translations between our values and protobuf's, each declared once for both directions.
import { int64Of, type Int64 } from '../../lang/int64.ts'

export interface Codec<T> {
  write(value: T): unknown
  /** Protobuf leaves out whatever is zero or empty, so `undefined` reads as that. */
  read(wire: unknown): T
}

type Message = Record<string, unknown>

/** Each property's place in a message, and its codec. A dot leads into a nested message. */
export type Fields<T> = { [Key in keyof Required<T>]: [path: string, codec: Codec<T[Key]>] }

export function plain<T>(zero: T): Codec<T> {
  return { write: (value) => value, read: (wire) => (wire as T | undefined) ?? zero }
}

export const text = plain('')
export const flag = plain(false)
export const nothing: Codec<void> = { write: () => ({}), read: () => undefined }
export const int64: Codec<Int64> = { write: String, read: (wire) => int64Of(BigInt(text.read(wire))) }

export function converted<From, To>(codec: Codec<From>, to: (from: From) => To, from: (to: To) => From): Codec<To> {
  return { write: (value) => codec.write(from(value)), read: (wire) => to(codec.read(wire)) }
}

export function list<T>(item: Codec<T>): Codec<T[]> {
  return { write: (values) => values.map(item.write), read: (wire) => plain<unknown[]>([]).read(wire).map(item.read) }
}

/** For a field whose absence means something. `absent` stands for it. */
export function maybe<T, Absent extends null | undefined>(codec: Codec<T>, absent: Absent): Codec<T | Absent> {
  return {
    write: (value) => (value === absent ? undefined : codec.write(value as T)),
    read: (wire) => (wire === undefined ? absent : codec.read(wire)),
  }
}

/** Sends nothing in place of an empty value, since a plugin can tell an empty message from none. */
export function omitting<T>(isEmpty: (value: T) => boolean, codec: Codec<T>): Codec<T> {
  return { ...codec, write: (value) => (isEmpty(value) ? undefined : codec.write(value)) }
}

export function message<T>(fields: Fields<T>): Codec<T> {
  const entries = Object.entries<[string, Codec<unknown>]>(fields)
  return {
    write(value) {
      const wire: Message = {}
      for (const [key, [path, codec]] of entries) put(wire, path, codec.write((value as Message)[key]))
      return wire
    },
    read: (wire) => Object.fromEntries(entries.map(([key, [path, codec]]) => [key, codec.read(at(wire, path))])) as T,
  }
}

/** A message that only wraps one value. */
export function inside<T>(path: string, codec: Codec<T>): Codec<T> {
  return converted(
    message<{ value: T }>({ value: [path, codec] }),
    ({ value }) => value,
    (value) => ({ value }),
  )
}

export function at(wire: unknown, path: string): unknown {
  return path.split('.').reduce((parent, name) => (parent as Message | undefined)?.[name], wire)
}

function put(wire: Message, path: string, value: unknown): void {
  if (value === undefined) return
  const [name = '', ...rest] = path.split('.')
  if (rest.length === 0) wire[name] = value
  else put((wire[name] ??= {}) as Message, rest.join('.'), value)
}
