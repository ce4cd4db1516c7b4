// Nomad's refusals, taken apart into single mistakes with their places.
import type { Problem as Invalidity } from '../../domain/jobs/validate/problem.ts'
import type { Refusal } from '../../domain/refusal.ts'
import { groupBy } from '../../lang/collections.ts'
import { placeInJob, placeOfWords, type Place, type Source, type Step } from './source.ts'

export interface Mistake extends Place {
  reason: string
  remedy: string
}

/** The emulator stands for the community edition, and a repository may be for the other. */
export const OF_ENTERPRISE = /Nomad Enterprise|unlicensed/

export const UNLESS_ALTERNATIVES = 'If they never run together, leave one out with --exclude.'

/** The advice of a running emulator, less its commands and controls. */
export function withoutCommands(advice: string): string {
  return advice
    .replace(
      / (Then run `nomad job eval|Once (that|it has that|the cause)|Its deployment has failed|To share it, run|If the volume is meant|The plugin has already been called).*/s,
      '',
    )
    .replace(/,? or PUT \/_mock\/plugins\/\S+\./g, '.')
    .replace(/,? (as )?(?:with|in) PUT \/_mock\/(\S*[^\s.,])( \{.*?\}\}?| and that "\w+")?/g, ' in a --scenario')
    .replace(/Stop that: `nomad job stop[^`]*`\./g, `Give one of the two another volume. ${UNLESS_ALTERNATIVES}`)
    .replace(/Stop that, or take (.*\.)/, `Take $1 ${UNLESS_ALTERNATIVES}`)
}

export function sentence(text: string): string {
  const plain = text
    .replace(/\d+ errors? occurred:\s+\* /g, '')
    .replace(/\s+\* /g, '; ')
    .replace(/\s+/g, ' ')
    .trim()
  // A key such as `capacity_min` keeps its spelling.
  return plain.replace(/^[a-z](?![a-z]*[_-])/, (first) => first.toUpperCase()) + (/[.?!]$/.test(plain) ? '' : '.')
}

/** `names` are the file's own, which every refusal repeats and which so say nothing of the line. */
export function refusalIn(source: Source, { message, hint }: Refusal, names: readonly string[] = []): Mistake {
  // Nomad quotes the whole of a policy that it cannot make sense of, and wraps a plugin's words in its own.
  const plain = message.replace(source.text, '').replace(/: &acl\..*/s, '')
  const reason = sentence(plain.replace(/^.*rpc error: code = \w+ desc =/s, 'the plugin refuses it:'))
  const [cause] = hint.split(/\. /)
  const words = names.reduce((text, name) => text.replaceAll(`"${name}"`, ''), `${reason} ${cause}`)
  return { ...placeOfWords(source, words.replace(/\(profile [\w-]+\)/, '')), reason, remedy: hint }
}

/** What is wrong on one line is one mistake. */
export function mistakesOf(source: Source, invalidities: readonly Invalidity[]): Mistake[] {
  const mistakes = leavesOf(invalidities, []).map(({ text, causes, prefixes }) => {
    const advice = causes.filter((cause) => cause !== `${text}.` && !text.endsWith(cause.slice(0, -1)))
    const steps = prefixes.map(stepOf)
    const unplaced = prefixes.filter((_, at) => !steps[at]).join(' ')
    const words = [unplaced.replace(/validation|failed|Task group/g, ''), text, ...advice].join(' ')
    return {
      ...placeInJob(
        source,
        steps.flatMap((step) => step ?? []),
        words,
      ),
      reason: sentence(text),
      advice,
    }
  })
  return [...groupBy(mistakes, ({ line }) => line).values()].map((same) => ({
    file: source.file,
    line: same[0].line,
    reason: [...new Set(same.map(({ reason }) => reason))].join(' '),
    remedy:
      [...new Set(same.flatMap(({ advice }) => advice))].join(' ') || 'Correct that: Nomad refuses the job as it is.',
  }))
}

function leavesOf(invalidities: readonly Invalidity[], prefixes: string[]): (Invalidity & { prefixes: string[] })[] {
  return invalidities.flatMap((each) =>
    each.within ? leavesOf(each.within.problems, [...prefixes, each.within.prefix]) : { ...each, prefixes },
  )
}

const NAMED_BLOCKS = {
  volume: /^Task group volume validation for (.*) failed/,
  group: /^Task group (?!(?:network|scaling policy|service|service check) validation)(.*) validation failed/,
  task: /^Task (?!group )(.*) validation failed/,
}

function stepOf(prefix: string): Step | undefined {
  for (const [type, form] of Object.entries(NAMED_BLOCKS)) {
    const name = form.exec(prefix)?.[1]
    if (name !== undefined) return { type, name }
  }
  // Nomad counts from 0 in brackets, and otherwise from 1.
  const [, type, bracket, number] = /^([a-z ]+?) ?([[(]?)(\d+)/i.exec(prefix) ?? []
  return type ? { type: type.toLowerCase().replace(' ', '_'), position: Number(number) - (bracket ? 0 : 1) } : undefined
}
