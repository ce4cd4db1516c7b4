import { fileURLToPath } from 'node:url'

/** The path of a file that ships with the package, such as `migrations`. */
export function packageFile(name: string): string {
  return fileURLToPath(new URL(`../../${name}`, import.meta.url))
}
