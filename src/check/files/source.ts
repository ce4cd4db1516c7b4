// A file of ours, and the line in it that a message is about.
import type { VolumeRequest } from '../../domain/jobs/job.ts'
import { flattened, foldKey, outlineOf, withKey, type Entry } from '../../lang/hcl/outline.ts'
import { lazily } from '../../lang/lazily.ts'

export interface Source {
  file: string
  text: string
  outline(): Entry[]
}

export interface Place {
  file: string
  line: number
}

export function sourceOf(file: string, text: string): Source {
  return { file, text, outline: lazily(() => outlineOf(text)) }
}

export function lineText({ text }: Source, line: number): string {
  return text.split('\n', line).at(-1) ?? ''
}

/** The ID of a job whose file could not be read, as far as that shows it. */
export function jobLabelOf({ outline }: Source): string {
  const [job] = withKey(outline(), 'job')
  return job?.labels[0] ?? withKey(job?.entries ?? outline(), 'id')[0]?.value ?? '?'
}

/** The first of these keys that the file has at its top. */
export function placeOfKey({ file, outline }: Source, ...keys: string[]): Place {
  const [entry = outline()[0]] = keys.flatMap((key) => withKey(outline(), key))
  return { file, line: entry?.line ?? 1 }
}

/** A block in a job: by its name, or by its position among those of its type. */
export type Step = { type: string; name: string } | { type: string; position: number }

/** The API's JSON has other keys for some blocks. */
const API_KEYS: Record<string, string> = { group: 'TaskGroups', affinity: 'Affinities' }

/** A job's groups take these from it, and Nomad finds their mistakes in each group. */
const INHERITED_BLOCKS = ['update', 'reschedule', 'migrate']

/** Goes as far along `steps` as the file spells them out, and there takes the line that `words` fit best. */
export function placeInJob({ file, outline }: Source, steps: readonly Step[], words = ''): Place {
  const [job = { key: 'job', labels: [], line: 1, entries: outline() }] = withKey(outline(), 'job')
  const block = steps.reduce((outer, step) => blockIn(outer, step) ?? outer, job)
  const inherited = (): Entry | undefined => bestFit(withKey(job.entries, ...INHERITED_BLOCKS), words)
  return { file, line: (bestFit(block.entries, words) ?? inherited() ?? block).line }
}

export function placeOfRequest(source: Source, group: string, { Name }: VolumeRequest): Place {
  return placeInJob(source, [...stepsTo({ group }), { type: 'volume', name: Name }], 'source')
}

export function placeOfWords({ file, outline }: Source, words: string): Place {
  return { file, line: (bestFit(outline(), words) ?? outline()[0])?.line ?? 1 }
}

export function stepsTo({ group, task }: { group?: string; task?: string }): Step[] {
  return Object.entries({ group, task }).flatMap(([type, name]) => (name === undefined ? [] : { type, name }))
}

function blockIn({ entries }: Entry, step: Step): Entry | undefined {
  const keys = [step.type, API_KEYS[step.type] ?? `${step.type}s`]
  if ('position' in step) return withKey(entries, ...keys)[step.position]
  const all = flattened(entries)
  const ofType = withKey(all, ...keys)
  const isNamed = ({ labels, entries: inner }: Entry): boolean =>
    labels[0] === step.name || withKey(inner, 'name').some(({ value }) => value === step.name)
  return (
    ofType.find(isNamed) ??
    ofType.flatMap(({ entries: inner = [] }) => inner).find(({ key, entries: inner }) => inner && key === step.name) ??
    all.find(({ key, labels }) => key === 'dynamic' && labels[0] === step.type)
  )
}

/** An entry scores for its key, label and value among the words, and adds that to what the blocks around it scored. */
function bestFit(top: readonly Entry[] = [], words: string): Entry | undefined {
  const folded = foldKey(words).replaceAll(' ', '')
  const whole = new Set(words.split(/[\s"'`,;:()=]+|\.(?=\s|$)/))
  const lowered = new Set([...whole].map(foldKey))
  const scoreOf = ({ key, labels, items = [], value = '' }: Entry): number => {
    const hasKey = lowered.has(foldKey(key)) || (key.length > 5 && folded.includes(foldKey(key)))
    const names = [...labels, ...items, value].filter((name) => name.length > 1 && !/^(true|false)$/.test(name))
    const isNamed = names.some((name) => whole.has(name) || (name.length > 5 && words.includes(name)))
    return (hasKey ? 1 + Math.min(key.length, 20) / 40 : 0) + (isNamed ? 2 : 0)
  }
  let best: { entry?: Entry; score: number } = { score: 0 }
  const visit = (entries: readonly Entry[], around: number): void => {
    for (const entry of entries) {
      const isScope = /^(group|task|TaskGroups|Tasks)$/.test(entry.key)
      const own = isScope ? (entry.labels.some((label) => whole.has(label)) ? 0.1 : -0.5) : scoreOf(entry)
      if (own > 0 && around + own > best.score) best = { entry, score: around + own }
      // A driver's config and an environment hold any word.
      if (!/^(config|env|meta)$/i.test(entry.key)) visit(entry.entries ?? [], around + (own || -0.1))
    }
  }
  visit(top, 0)
  return best.entry
}
