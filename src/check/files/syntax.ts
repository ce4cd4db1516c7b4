// A parser's error as a mistake in a file.
import { Budget } from '../../lang/budget.ts'
import { HclError } from '../../lang/hcl/ast.ts'
import { Diagnostic, positionOf } from '../../lang/hcl2/diagnostic.ts'
import { parseHcl2 } from '../../lang/hcl2/parse.ts'
import type { InputError } from '../../lang/input-error.ts'
import { pasteErrorNear, withoutToken } from '../../world/scenario/paste-errors.ts'
import { sentence, type Mistake } from './mistakes.ts'
import { placeOfWords, type Source } from './source.ts'

const CORRECT_IT = 'Correct that: Nomad cannot read the file as it is.'
const ADVICE_AT_THE_END =
  /^(.*?)[;.]? ([Dd]id you mean .*|Put each argument .*|To set an argument.*|Use double quotes.*|save it as UTF-8)$/s

/** For the texts that do not say what to do. Most are met in files that were written for HCL 1. */
const REMEDIES: [RegExp, string][] = [
  [/^Invalid argument name/, 'Take the quotes off, or write the block as a map: meta = { "a.b" = "c" }.'],
  [/^Unsupported (argument|block type)/, 'Take it out, or move it to the block that it belongs in.'],
  [/^Unsupported attribute/, 'Correct the name, or declare it in a variable or locals block.'],
  [/^Duplicate job block/, 'Put each job in a file of its own.'],
  [/^Duplicate \w+ block|^Attribute redefined/, 'Merge the two.'],
  [/^Unclosed configuration block/, 'Add the closing brace that is missing in this block.'],
  [/expected closing RBRACE|^Unexpected EOF/i, 'Add the closing brace or the value that is missing.'],
  [/not terminated|^Unterminated/, 'Add the closing quote.'],
  [/^Unexpected comma/, 'Take the comma out.'],
  [/^Extra characters after interpolation/, 'Write $${ to leave it for Nomad or a shell to fill in.'],
  [/capability block/, 'Write capability { access_mode = "…" attachment_mode = "…" }, with each on a line of its own.'],
  [/there is no file/, 'Add the file, or correct its path.'],
  [
    /outside the paths that are checked/,
    'Keep the file in the repository, add its folder to the paths, or leave the job out with --exclude.',
  ],
]

/** `source` is to blame, unless the error names a variable file. */
export function mistakeOf(error: InputError, source: Source): Mistake {
  const range = error instanceof Diagnostic ? error.range : undefined
  const { name, text } = range?.file ?? { name: source.file, text: source.text }
  // Such a value has no file, and is a mistake for the job that it is given to.
  if (/^(--var |NOMAD_VAR_)/.test(name)) {
    const place = placeOfWords(source, `variable ${name.replace('NOMAD_VAR_', '')}`)
    return { ...place, reason: `${name}: ${sentence(error.message)}`, remedy: 'Give a value that the variable takes.' }
  }
  const message = error instanceof HclError ? withoutToken(error.reason) : withoutName(error.message, name)
  const line =
    (error instanceof HclError ? error.at.line : range && positionOf(range.file, range.start).line) ??
    lineOfBadJson(text) ??
    placeOfWords(source, message.replaceAll('.', ' ')).line
  const [, reason = message, advice] = ADVICE_AT_THE_END.exec(message) ?? []
  const remedy =
    pasteErrorNear(text, line) ??
    advice ??
    REMEDIES.find(([form]) => form.test(reason))?.[1] ??
    error.advice ??
    CORRECT_IT
  // A parser that runs out of text stops after the last line.
  return {
    file: name,
    line: Math.min(line, text.trimEnd().split('\n').length),
    reason: sentence(reason),
    remedy: sentence(remedy),
  }
}

/** The problem has the file's name already. */
function withoutName(message: string, name: string): string {
  return message.startsWith(name) ? message.slice(name.length).replace(/^(\.json)?: /, '') : message
}

/** Go's JSON errors have no position, and HCL's reader of JSON gives one. */
function lineOfBadJson(text: string): number | undefined {
  try {
    if (text.trimStart().startsWith('{')) parseHcl2({ name: '', text }, new Budget('the file'))
    return undefined
  } catch (error) {
    return error instanceof Diagnostic && error.range ? positionOf(error.range.file, error.range.start).line : undefined
  }
}
