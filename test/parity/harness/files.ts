// A scenario's name is its path in scenarios/, such as `volumes/create`. Its recording has the same path in recordings/.
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs'
import { parseExact, stringifyExact } from '../../support/exact-json.ts'
import type { Entry } from './entry.ts'
import type { Scenario } from './scenario.ts'

const SCENARIOS = new URL('../scenarios/', import.meta.url)
const recordingFile = (name: string) => new URL(`../recordings/${name}.json`, import.meta.url)

/** The scenarios that `wanted` names, alone or by folder; all of them when it is empty. Helpers start with `_`. */
export function scenarioNames(wanted: string[] = []): string[] {
  const names = readdirSync(SCENARIOS, { recursive: true, encoding: 'utf8' })
    .filter((path) => path.endsWith('.ts') && !/(^|\/)_/.test(path))
    .map((path) => path.slice(0, -'.ts'.length))
    .sort()
  if (wanted.length === 0) return names
  return wanted.flatMap((choice) => {
    const chosen = names.filter((name) => name === choice || name.startsWith(`${choice}/`))
    if (chosen.length === 0) throw new Error(`no scenario or folder of scenarios is named ${choice}`)
    return chosen
  })
}

export async function loadScenario(name: string): Promise<Scenario> {
  return (await import(`../scenarios/${name}.ts`)).default
}

export function readRecording(name: string): Entry[] {
  return parseExact(readFileSync(recordingFile(name), 'utf8'))
}

export function writeRecording(name: string, entries: Entry[]): void {
  mkdirSync(new URL('.', recordingFile(name)), { recursive: true })
  writeFileSync(recordingFile(name), `[\n${entries.map(stringifyExact).join(',\n')}\n]\n`)
}
