// `nomad-csi-mock check`: reads the flags, and prints the report.
import { check } from '../check/check.ts'
import { readCheckOptions, type CheckOptions } from '../check/options.ts'
import type { FileProblem, JobOutcome, Report } from '../check/verdict.ts'
import { listed } from '../cluster/diagnosis/advice.ts'
import { InputError } from '../lang/input-error.ts'
import { CHECK_FLAGS, readArguments, WORLD_FLAGS } from './flags.ts'
import { asText, counted, painted } from './terminal.ts'

const WIDEST_ID = 40

export async function run(args: string[], env: NodeJS.ProcessEnv): Promise<number> {
  const syntax = { flags: { ...WORLD_FLAGS, ...CHECK_FLAGS }, check: readCheckOptions, takesOperands: true }
  const { options, operands, command = [] } = readArguments<CheckOptions>(args, env, syntax)
  const paths = [...operands, ...command]
  if (paths.includes('')) throw new InputError('a path is empty')
  const report = await check(paths.length > 0 ? paths : ['.'], options, env)
  console.log(options.json ? inJson(report) : inLines(report).join('\n'))
  if (report.problems.length > 0) return 1
  return report.unjudged.length > 0 ? 2 : 0
}

function inJson({ jobs, problems, assumptions, skipped }: Report): string {
  const submitted = jobs.flatMap(({ id, namespace, file, status }) => (status ? { id, namespace, file, status } : []))
  return JSON.stringify({ jobs: submitted, problems, assumptions, skipped }, null, 2)
}

/** The problems come last, where a log ends and a reader starts. */
function inLines({ jobs, problems, assumptions, skipped, unjudged }: Report): string[] {
  const section = (title: string, lines: string[]): string[] =>
    lines.length > 0 ? [painted('bold', title), ...lines, ''] : []
  const dimmed = (text: string): string => `  ${painted('dim', asText(text))}`
  const totals = [
    `${problems.length > 0 ? counted(problems.length, 'problem') : 'No problems'} in ${counted(jobs.length, 'job')}.`,
    ...(unjudged.length > 0 ? [`${counted(unjudged.length, 'file')} could not be judged: see Skipped.`] : []),
  ]
  return [
    ...section('Assumed', assumptions.map(dimmed)),
    ...section(
      'Skipped',
      skipped.map((text) => `  ${asText(text)}`),
    ),
    ...section('Jobs', jobLines(jobs)),
    ...problems.flatMap(problemLines),
    painted(problems.length > 0 ? 'red' : unjudged.length > 0 ? 'yellow' : 'green', totals.join(' ')),
  ]
}

function jobLines(jobs: readonly JobOutcome[]): string[] {
  const nameOf = ({ id, namespace }: JobOutcome): string => asText(namespace === 'default' ? id : `${id}@${namespace}`)
  const width = Math.min(
    jobs.reduce((most, job) => Math.max(most, nameOf(job).length), 0),
    WIDEST_ID,
  )
  return jobs.map((job) => {
    const { status = 'refused', file, variant } = job
    const where = asText(variant ? `${file} with ${variant}` : file)
    return `  ${painted(status === 'running' ? 'green' : 'red', status.padEnd(7))}  ${nameOf(job).padEnd(width)}  ${where}`
  })
}

function problemLines({ file, line, kind, name, reason, remedy, heldUp }: FileProblem): string[] {
  const subject = name === file ? kind : `${kind} ${name}`
  const effects = heldUp ? [`This also holds up ${listed(heldUp.map(({ job }) => job))}.`] : []
  return [
    `${painted('bold', asText(`${file}:${line === undefined ? '' : `${line}:`}`))} ${painted('red', asText(subject))}`,
    ...[reason, ...effects, `Remedy: ${remedy}`].map((text) => `  ${asText(text)}`),
    '',
  ]
}
