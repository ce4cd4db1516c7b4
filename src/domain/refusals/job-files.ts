import { positionOf, type Diagnostic } from '../../lang/hcl2/diagnostic.ts'
import { Refusal } from '../refusal.ts'

const ADVICE: [words: string, advice: string][] = [
  ['filesystem function disabled', "This route reads no file: pass the file's text in Variables."],
  ['Unset variable', 'Variables takes the text of a variable file, such as: name = "value"'],
  ['names must not be quoted', 'For a name with dots, write: env = { "a.b" = "c" }'],
]

export const emptyJobFile = (): Refusal =>
  new Refusal(400, 'Job spec is empty', 'Send the text of the job file as a string: {"JobHCL": "job ..."}.')

/** The hint is logged, so it leaves out the details, which may quote the file. */
export function unreadableJobFile(mistake: Diagnostic, variables: string): Refusal {
  const { range, summary } = mistake
  const field = range?.file.text === variables ? 'Variables' : 'JobHCL'
  const place = range ? `Correct line ${positionOf(range.file, range.start).line} of ${field}.` : ''
  const [, advice = ''] = ADVICE.find(([words]) => mistake.message.includes(words)) ?? []
  return new Refusal(400, `Failed to parse job: ${mistake.describe()}`, `${summary}. ${place} ${advice}`)
}
