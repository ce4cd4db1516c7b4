// A shape describes a JSON value once. From it come the TypeScript type (`Of`), Go's lenient decoding (decode.ts),
// the strict checking of control bodies and scenarios (check.ts), and the JSON Schema (json-schema.ts).
import type { Int64 } from '../int64.ts'

export type Json = null | boolean | string | Int64 | Json[] | { [key: string]: Json }

export type Fields = Readonly<Record<string, Shape>>

type Kind =
  | { kind: 'string'; choices?: readonly string[] }
  | { kind: 'bool' }
  | { kind: 'int'; bits: number; signed: boolean; min?: number; max?: number }
  | { kind: 'float' }
  | { kind: 'time' }
  | { kind: 'any' }
  | { kind: 'list'; of: Shape }
  | { kind: 'map'; of: Shape }
  | { kind: 'struct'; name: string; fields: Fields }
  | { kind: 'nullable'; of: Shape }
  | { kind: 'either'; options: readonly Shape[] }
  | { kind: 'converted'; from: Shape; convert: (value: never) => unknown }

export interface Notes {
  description?: string
  example?: unknown
  /** The type's name in Go's decoding errors, where it is not the obvious one. */
  goType?: string
  /** As a struct's field, the embedded Go structs that it comes from, which decoding errors name. */
  goParents?: string[]
  /** As a struct's field, it may be left out. */
  optional?: boolean
}

export type Shape<T = unknown> = Kind & Notes & { readonly _type?: T }
export type StructShape<T = unknown> = Extract<Shape<T>, { kind: 'struct' }>
export type Of<S> = S extends { readonly _type?: infer T } ? T : never

type OptionalKeys<F> = { [K in keyof F]: F[K] extends { optional: true } ? K : never }[keyof F]
type Flatten<T> = { [K in keyof T]: T[K] } & {}
export type StructOf<F> = Flatten<
  { -readonly [K in Exclude<keyof F, OptionalKeys<F>>]: Of<F[K]> } & { -readonly [K in OptionalKeys<F>]?: Of<F[K]> }
>

export const string: Shape<string> = { kind: 'string' }
export const bool: Shape<boolean> = { kind: 'bool' }
export const float: Shape<number> = { kind: 'float' }
export const anything: Shape<Json> = { kind: 'any' }
/** An RFC 3339 time, kept as text. Go's zero time is `ZERO_TIME` in lang/time.ts. */
export const time: Shape<string> = { kind: 'time' }

/** For counts and the like, which never come near 2^53. */
export const int: Shape<number> = { kind: 'int', bits: 64, signed: true, goType: 'int' }
/** Go's uint64 as a number: for indexes, versions and tallies, which never come near 2^53 either. */
export const counter: Shape<number> = { kind: 'int', bits: 64, signed: false }
export const int64: Shape<Int64> = { kind: 'int', bits: 64, signed: true }
export const uint64: Shape<Int64> = { kind: 'int', bits: 64, signed: false }

export function sizedInt(bits: 8 | 16 | 32, signed: boolean): Shape<number> {
  return { kind: 'int', bits, signed }
}

export function intBetween(min: number, max: number): Shape<number> {
  return { kind: 'int', bits: 64, signed: true, min, max }
}

export function oneOf<const T extends string>(choices: readonly T[]): Shape<T> {
  return { kind: 'string', choices }
}

export function list<T>(of: Shape<T>): Shape<T[]> {
  return { kind: 'list', of }
}

export function record<T>(of: Shape<T>): Shape<Record<string, T>> {
  return { kind: 'map', of }
}

/** A Go pointer, and whatever else can be `null`. */
export function nullable<T>(of: Shape<T>): Shape<T | null> {
  return { kind: 'nullable', of }
}

/** A Go slice, which is `null` until something is put in it. */
export function slice<T>(of: Shape<T>): Shape<T[] | null> {
  return nullable(list(of))
}

/** A Go map, which is `null` until something is put in it. */
export function map<T>(of: Shape<T>): Shape<Record<string, T> | null> {
  return nullable(record(of))
}

/** `name` is Go's, with its package: `structs.CSIVolume`. Fields are sorted, as Nomad writes them. */
export function struct<F extends Fields>(name: string, fields: F): StructShape<StructOf<F>> & { fields: F } {
  const sorted = Object.entries(fields).sort(([a], [b]) => (a < b ? -1 : 1))
  return { kind: 'struct', name, fields: Object.fromEntries(sorted) as F }
}

/** The fields of the Go struct `name`, to be spread into one that embeds it. */
export function embedded<F extends Fields>(name: string, fields: F): F {
  const within = (field: Shape): Shape => ({ ...field, goParents: [name, ...(field.goParents ?? [])] })
  return Object.fromEntries(Object.entries(fields).map(([key, field]) => [key, within(field)])) as F
}

/** A struct of our own, for the control routes and scenarios. Fields keep their order. `name` is for the spec. */
export function object<F extends Fields>(fields: F, name = ''): StructShape<StructOf<F>> & { fields: F } {
  return { kind: 'struct', name, fields }
}

/** The first option that is of the value's JSON type. */
export function either<S extends readonly Shape[]>(...options: S): Shape<Of<S[number]>> {
  return { kind: 'either', options }
}

/** Reads a value as `from`, then hands it to `convert`, which may throw an `InputError`. */
export function converted<From, To>(from: Shape<From>, convert: (value: From) => To): Shape<To> {
  return { kind: 'converted', from, convert }
}

export function optional<T>(shape: Shape<T>, description?: string): Shape<T> & { optional: true } {
  return { ...shape, ...(description && { description }), optional: true }
}

export function described<S extends Shape>(shape: S, description: string, example?: unknown): S {
  return { ...shape, description, example }
}

export function goNamed<S extends Shape>(goType: string, shape: S): S {
  return { ...shape, goType }
}
