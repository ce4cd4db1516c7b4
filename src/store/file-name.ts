import { InputError } from '../lang/input-error.ts'

/** The file that a user means by a database's name. SQLite's own spellings must not become files of those names. */
export function databaseFile(name: string): string | undefined {
  if (name.startsWith('file:')) throw new InputError("expected a file's path or :memory:, and not a URI")
  return name === ':memory:' ? undefined : name
}
