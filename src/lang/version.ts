// Versions, and requirements on them such as `>= 1.2, < 2`.
import { InputError } from './input-error.ts'

/** `semver` orders a pre-release like any version. `version` passes it over unless asked for, and knows `~>`. */
export type VersionScheme = 'version' | 'semver'

interface Version {
  numbers: number[]
  prerelease: string
}

interface Bound extends Version {
  operator: string
}

const VERSION = /^v?(\d+(?:\.\d+)*)(?:-([\w~.-]+)|([A-Za-z~][\w~.-]*))?(?:\+[\w~.-]+)?$/
const OPERATOR = /^(?:~>|[<>!]=|[<>=])?/

/** Throws an `InputError` that holds the first part of `text` that is no bound. */
export function parseRequirement(text: string, scheme: VersionScheme): Bound[] {
  return text.split(',').map((part) => {
    const operator = OPERATOR.exec(part.trim())?.[0] ?? ''
    const version = parseVersion(part.trim().slice(operator.length).trim())
    if (!version || (operator === '~>' && scheme === 'semver')) throw new InputError(part)
    return { ...version, operator }
  })
}

export function meetsRequirement(text: string, requirement: string, scheme: VersionScheme): boolean {
  const version = parseVersion(text)
  return version !== undefined && parseRequirement(requirement, scheme).every((bound) => meets(version, bound, scheme))
}

function parseVersion(text: string): Version | undefined {
  const [, numbers, dashed, joined] = VERSION.exec(text) ?? []
  if (numbers === undefined) return undefined
  return { numbers: numbers.split('.').map(Number), prerelease: dashed ?? joined ?? '' }
}

function meets(version: Version, bound: Bound, scheme: VersionScheme): boolean {
  const { operator, numbers } = bound
  const order = compareNumbers(version.numbers, numbers) || comparePrereleases(version.prerelease, bound.prerelease)
  if (operator === '' || operator === '=') return order === 0
  if (operator === '!=') return order !== 0

  const isAskedFor = bound.prerelease !== '' && compareNumbers(version.numbers, numbers) === 0
  if (scheme === 'version' && version.prerelease && !isAskedFor) return false
  if (operator === '~>') return order >= 0 && numbers.slice(0, -1).every((number, at) => number === version.numbers[at])
  if (order === 0) return operator.endsWith('=')
  return operator.startsWith(order < 0 ? '<' : '>')
}

function compareNumbers(a: number[], b: number[]): number {
  for (let at = 0; at < Math.max(a.length, b.length); at++) {
    const difference = (a[at] ?? 0) - (b[at] ?? 0)
    if (difference !== 0) return difference
  }
  return 0
}

function comparePrereleases(a: string, b: string): number {
  // A release comes after all of its pre-releases.
  if (a === '' || b === '') return b.length - a.length
  return a.localeCompare(b, 'en', { numeric: true })
}
