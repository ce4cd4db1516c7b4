// What `--fail-on-problems` makes of a run that has ended.
import { HOME_REGION } from '../domain/region.ts'
import type { Controls } from './controls.ts'
import type { Problem } from './types.ts'

/** Settles every region, and gives its problems as text for people. Nothing if there are none. */
export async function finalProblems(nomad: Controls): Promise<string | undefined> {
  const entries: string[] = []
  for (const { name } of await nomad.regions.list()) {
    const region = nomad.region(name)
    await region.clock.settle()
    for (const problem of await region.problems()) entries.push(entryOf(problem, name))
  }
  if (entries.length === 0) return undefined
  return [`the world has ${entries.length} ${entries.length > 1 ? 'problems' : 'problem'}`, ...entries].join('\n\n')
}

function entryOf({ kind, name, namespace, reason, remedy }: Problem, region: string): string {
  const places = [
    namespace && namespace !== 'default' && `namespace ${namespace}`,
    region !== HOME_REGION && `region ${region}`,
  ]
  const where = places.filter(Boolean).join(', ')
  const lines = [`${kind}: ${name}${where && ` (${where})`}`, reason, remedy]
  // A name or a plugin's message could hold a terminal's escapes.
  return lines.map((line) => line.replace(/\p{Cc}+/gu, ' ')).join('\n  ')
}
