// A scenario's entries are applied through the same functions that the routes call, so the same rules hold.
// These helpers put the blame for a refusal on the entry that caused it.
import type { Cluster } from '../../cluster/cluster.ts'
import { Refusal } from '../../domain/refusal.ts'
import { ShapeError, type Path } from '../../lang/shape/check.ts'
import { unknownName } from '../../lang/suggest.ts'
import type { Scenario } from './load.ts'

/** What the entry causes is complete before the next is applied. */
export async function step(cluster: Cluster, scenario: Scenario, path: Path, work: () => unknown): Promise<void> {
  try {
    await work()
    await cluster.backgroundWork()
  } catch (error) {
    throw blamed(scenario, path, error)
  }
}

export function blamed(scenario: Scenario, path: Path, error: unknown): unknown {
  if (error instanceof ShapeError) return scenario.mistake([...path, ...error.path], error.problem)
  return error instanceof Refusal ? scenario.mistake(path, onOneLine(error)) : error
}

export async function each<Entry>(
  cluster: Cluster,
  scenario: Scenario,
  key: string,
  entries: readonly Entry[] = [],
  work: (entry: Entry) => unknown,
): Promise<void> {
  for (const [at, entry] of entries.entries()) await step(cluster, scenario, [key, at], () => work(entry))
}

export function expectKnown(what: string, name: string, path: Path, known: ReadonlySet<string>): void {
  if (!known.has(name)) throw new ShapeError(path, unknownName(what, name, [...known]))
}

function onOneLine({ message, hint }: Refusal): string {
  const text = message
    .replace(/\d+ errors? occurred:\s+\* /g, '')
    .replace(/\s+\* /g, '; ')
    .replace(/\s+/g, ' ')
    .trim()
  return hint.includes(text) ? hint : `${text} (${hint})`
}
