// A parser's error as a mistake in a file.
import { Budget } from '../../lang/budget.ts'
import { HclError } from '../../lang/hcl/ast.ts'
import { Diagnostic, positionOf } from '../../lang/hcl2/diagnostic.ts'
import { parseHcl2 } from '../../lang/hcl2/parse.ts'
import type { InputError } from '../../lang/input-error.ts'
import { slipNear, withoutToken } from '../../world/scenario/slips.ts'
import { sentence, type Mistake } from './mistakes.ts'
import { placeOfWords, type Source } from './source.ts'

const CORRECT_IT = 'Correct that: Nomad cannot read the file as it is.'

/** For the parser's texts that do not say what to do. Most are met in files that were written for HCL 1. */
const REMEDIES: [RegExp, string][] = [
  [/^Invalid argument name/, 'Take the quotes off, or write the block as a map: meta = { "a.b" = "c" }.'],
  [/^Unsupported (argument|block type)/, 'Take it out, or move it to the block that it belongs in.'],
  [/^Unsupported attribute/, 'Correct the name, or declare it in a variable or locals block.'],
  [/^Duplicate \w+ block|^Attribute redefined/, 'Merge the two.'],
  [/^Unclosed configuration block/, 'Add the closing brace that is missing in this block.'],
  [/^Unexpected comma/, 'Take the comma out.'],
  [/^Extra characters after interpolation/, 'Write $${ to leave it for Nomad or a shell to fill in.'],
  [/there is no file/, 'Add the file, or correct its path.'],
]

/** The first of `sources` is to blame, unless the error names another. */
export function mistakeOf(error: InputError, sources: [Source, ...Source[]]): Mistake {
  const range = error instanceof Diagnostic ? error.range : undefined
  const source = sources.find(({ file }) => file === range?.file.name) ?? sources[0]
  const message = error instanceof HclError ? withoutToken(error.reason) : error.message.replace(`${source.file}: `, '')
  const line =
    (error instanceof HclError ? error.at.line : range && positionOf(range.file, range.start).line) ??
    lineOfBadJson(source.text) ??
    placeOfWords(source, message.replaceAll('.', ' ')).line
  const [, reason = message, suggestion] =
    /^(.*?)[;.]? ([Dd]id you mean .*|Put each argument .*|To set an argument.*)$/s.exec(message) ?? []
  const remedy =
    slipNear(source.text, line) ??
    suggestion ??
    REMEDIES.find(([form]) => form.test(reason))?.[1] ??
    error.advice ??
    CORRECT_IT
  return { file: source.file, line, reason: sentence(reason), remedy: sentence(remedy) }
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
