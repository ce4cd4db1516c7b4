// The types of a scenario that is given as an object.
import type { Fault } from './types.ts'
import type { WrittenScenario } from './generated-types.ts'

/** A starting world. With `satisfies Scenario`, values such as an access mode are checked as well as keys. */
export interface Scenario extends Omit<WrittenScenario, 'faults'> {
  faults?: Fault[]
}

/**
 * Takes whatever TypeScript may have inferred for a valid `T` that was kept in a variable, where `'read'` becomes
 * `string`, and a list may be read-only. An unknown key, or a value of another kind, is still an error.
 */
export type Inferred<T> = T extends string
  ? T | (string & {})
  : T extends readonly (infer Item)[]
    ? readonly Inferred<Item>[]
    : T extends object
      ? { [Key in keyof T]?: Inferred<T[Key]> | null | undefined }
      : T
