// `nomad-csi-mock explore`: reads the flags, and prints the progress and the findings.
import { constants } from 'node:os'
import { explore, type Exploration } from '../explore/explore.ts'
import { CleanRunError, type Progress } from '../explore/explorer.ts'
import { checkExploreOptions, type ExploreOptions } from '../explore/options.ts'
import { findingLines, type Finding, type Report } from '../explore/report.ts'
import { InputError } from '../lang/input-error.ts'
import { shellWord } from '../lang/shell.ts'
import { temporaryFolder } from '../runtime/temporary-folder.ts'
import { commandTool } from './command-tool.ts'
import { EXPLORE_FLAGS, FLAGS, readArguments, variableOf, without } from './flags.ts'
import { onStopSignal } from './signals.ts'
import { asText, counted, painted } from './terminal.ts'
import { warnings } from './texts.ts'

const SHOWN_OUTPUT_LINES = 5
const SHOWN_LINES_OF_A_CLEAN_RUN = 30
const SHOWN_LINE_CHARACTERS = 300
const SHOWN_DIFFERENCES = 10
const SHOWN_IDS = 5

export async function run(args: string[], env: NodeJS.ProcessEnv): Promise<number> {
  const flags = { ...without(FLAGS, ['fail-on-problems']), ...EXPLORE_FLAGS }
  // A file that the environment names for the server is none of explore's business.
  const variables = { ...env, [variableOf('db')]: undefined }
  const { options, command } = readArguments<ExploreOptions & { db?: string }>(args, variables, {
    flags,
    check: checkExploreOptions,
  })
  if (!command) throw new InputError('expected a command to explore: nomad-csi-mock explore [flags] -- COMMAND...')
  for (const warning of warnings(options)) console.error(`nomad-csi-mock: warning: ${warning}`)

  const stop = new AbortController()
  const stopListening = onStopSignal((signal) => stop.abort(signal))
  const { path: folder, remove } = temporaryFolder('explore')
  try {
    console.log('Learning what the command does: two clean runs, and one in lockstep.')
    const exploration = await explore(options, commandTool(command, env), {
      folder,
      signal: stop.signal,
      progress: printedProgress(),
    })
    console.log(reportLines(exploration, args.map(exploration.redact)).join('\n'))
    return exploration.report.findings.length > 0 ? 1 : 0
  } catch (error) {
    if (stop.signal.aborted) return 128 + constants.signals[stop.signal.reason as NodeJS.Signals]
    if (error instanceof CleanRunError) {
      for (const line of quoted(error.output, SHOWN_LINES_OF_A_CLEAN_RUN)) console.error(line)
    }
    throw error
  } finally {
    remove()
    stopListening()
  }
}

function printedProgress(): Progress {
  let [played, planned] = [0, '']
  return {
    onPlan(trials) {
      planned = String(trials)
      console.log(`${counted(trials, 'trial')} planned.`)
    },
    onTrial({ id }, verdict) {
      const place = `${String(++played).padStart(planned.length)}/${planned}`
      console.log(`  ${place}  ${painted(verdict === 'ok' ? 'green' : 'red', verdict.padEnd(13))}  ${id}`)
    },
  }
}

function reportLines({ report, outputs, notes }: Exploration, args: readonly string[]): string[] {
  const { trials, findings, accepted, notStruck, replay } = report
  const totals = [
    `${findings.length > 0 ? counted(findings.length, 'finding') : 'No findings'} in ${counted(trials, 'trial')}`,
    ...(accepted.length > 0 ? [`${accepted.length} accepted`] : []),
    ...(notStruck.length > 0 ? [`${notStruck.length} not struck`] : []),
  ]
  const paragraphs = [
    ...(replay ? replayParagraphs(replay) : []),
    ...findings.map((finding) => findingParagraph(finding, replay ? '' : (outputs.get(finding.id) ?? ''), args)),
    accepted.map(({ id, kind }) => `Accepted: ${id} (${kind})`),
    notStruck.map(({ id }) => `Not struck, since the command took another way: ${id}`),
    abridged(notes, SHOWN_DIFFERENCES).map(asText),
    [`${totals.join(', ')}.`],
  ]
  return paragraphs.filter(({ length }) => length > 0).flatMap((lines) => ['', ...lines])
}

function findingParagraph(finding: Finding, output: string, args: readonly string[]): string[] {
  const { id, kind, also } = finding
  const differences = abridged(finding.differences, SHOWN_DIFFERENCES)
  const lines = [
    ...findingLines({ ...finding, differences }),
    ...quoted(output, SHOWN_OUTPUT_LINES),
    ...(also.length > 0 ? [`Same cause: ${abridged(also, SHOWN_IDS).join(', ')}`] : []),
    `Replay: nomad-csi-mock explore ${replayArguments(id, args).map(shellWord).join(' ')}`,
  ]
  return [`${painted('red', kind)}  ${id}`, ...lines.map((line) => `  ${asText(line)}`)]
}

/** The user's own arguments, less the root token and those that are about the whole exploration. */
function replayArguments(id: string, args: readonly string[]): string[] {
  const end = args.indexOf('--')
  const dropped = /^--(root-token|only|report|accept|jobs|max-trials)(=|$)/
  const isValueOfDropped = (at: number): boolean => dropped.exec(args[at - 1] ?? '')?.[2] === ''
  const kept = args.slice(0, end).filter((arg, at) => !dropped.test(arg) && !isValueOfDropped(at))
  return ['--only', id, ...kept, ...args.slice(end)]
}

function replayParagraphs({ outputs, journal }: NonNullable<Report['replay']>): string[][] {
  const requests: { lines: string[]; times: number }[] = []
  for (const { method, path, query, status, error, calls } of journal) {
    const search = new URLSearchParams(query).toString()
    const request = `  ${status || '---'} ${method} ${path}${search && `?${search}`}`
    const lines = [
      error ? `${request}: ${error.replace(/\s+/g, ' ')}` : request,
      ...calls.map(({ rpc, code }) => `        ${rpc} ${code}`),
    ]
    const last = requests.at(-1)
    if (last && last.lines.join() === lines.join()) last.times++
    else requests.push({ lines, times: 1 })
  }
  const journalLines = requests.flatMap(({ lines: [request = '', ...calls], times }) => [
    times > 1 ? `${request} (${times} times)` : request,
    ...calls,
  ])
  return [
    ...outputs.map((output, at) => [`Run ${at + 1} printed${output ? ':' : ' nothing.'}`, ...quoted(output, Infinity)]),
    ['The journal:', ...journalLines.map(asText)],
  ]
}

/** The last lines of a command's output. */
function quoted(output: string, most: number): string[] {
  const lines = output.trimEnd().split(/\r?\n/).slice(-most)
  const width = most === Infinity ? Infinity : SHOWN_LINE_CHARACTERS
  return output.trim() ? lines.map((line) => `| ${asText(line).slice(0, width)}`) : []
}

function abridged(items: readonly string[], most: number): string[] {
  return items.length > most ? [...items.slice(0, most), `and ${items.length - most} more`] : [...items]
}
