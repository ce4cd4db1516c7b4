import { readFileSync } from 'node:fs'
import { createRequire } from 'node:module'
import { fileURLToPath } from 'node:url'

const requireFromHere = createRequire(import.meta.url)

/** The path of a file that ships with the package, such as `migrations`. */
export function packageFile(name: string): string {
  return fileURLToPath(new URL(`../../${name}`, import.meta.url))
}

export function packageVersion(): string {
  return (JSON.parse(readFileSync(packageFile('package.json'), 'utf8')) as { version: string }).version
}

/** Loads a dependency at its first use, where that cannot wait for `import()`. */
export function requirePackage<Exports>(name: string): Exports {
  return requireFromHere(name) as Exports
}
