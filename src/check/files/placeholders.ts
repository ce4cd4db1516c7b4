// What Levant, Nomad Pack, Jinja, Terraform, envsubst or sed would fill in before Nomad saw the file.
import { tokensOf } from '../../lang/hcl/outline.ts'
import { lineText, type Source } from './source.ts'

/** HCL or Nomad fills these in. */
const NOT_NOMADS = String.raw`(?!(?:var|local|attr|node|meta|env|secret|device)[.[]|NOMAD_|(?:BASE|JOB|TASK|TASKGROUP)\})`
/** These can only be a template's. */
const MARKUP =
  /\[\[(?!\s*["\d]).{0,200}?\]\]|\{\{.{0,200}?\}\}|<%.{0,200}?%>|^<[\w -]+>$|__[A-Z]\w{0,60}__|@[A-Z_]{2,60}@|%[A-Z_]{2,60}%/g
/** These may be mistakes, unless something in the repository fills them in. */
const VARIABLE = new RegExp(String.raw`\$\{${NOT_NOMADS}[^}]{0,200}\}|\$${NOT_NOMADS}[A-Z_]\w+`, 'g')
const UPPER_CASE_NAME = /^[A-Z]+(_[A-Z]+)+$/
/** Markup outside strings and heredocs, where Nomad's own templates cannot be. */
const DIRECTIVE =
  /\[\[(?:[-.$/]|if|range|template|define|var).{0,200}?\]\]|\{\{[-.$\w].{0,200}?\}\}|\{%.{0,200}?%\}|%\{~?(if|for)|<%.{0,200}?%>/
/** No value on the line would mend these. */
const NOT_ABOUT_A_VALUE =
  /^(Unsupported (argument|block)|Unexpected comma|Invalid argument name|Error in function call)/
const TEMPLATE_NAME = /\.(tpl|tmpl|tftpl|template|ctmpl|gotmpl|j2|jinja2?|erb|mustache|in)(\.\w+)?$/i

/** Gives the words of the repository's files that render templates. */
export type RenderedWords = () => ReadonlySet<string>

/** Whether the text is still to be filled in. */
export function hasPlaceholder(text: string, renderedWords: RenderedWords): boolean {
  if (text.search(MARKUP) >= 0) return true
  const variables = UPPER_CASE_NAME.test(text) ? [text] : (text.match(VARIABLE) ?? [])
  return variables.some((variable) => {
    const words = renderedWords()
    const isNamed = (variable.match(/\w+/g) ?? []).some((word) => words.has(word))
    if (/^\$\{\s*[a-z]/.test(variable)) return isNamed && (words.has('templatefile') || words.has('template_file'))
    // envsubst takes its values from an environment, which need not be in the repository.
    return isNamed || (variable.startsWith('$') && words.has('envsubst'))
  })
}

/** What the text may turn into, with `*` for all that could be a placeholder. */
export function asGlob(text: string): string {
  return UPPER_CASE_NAME.test(text)
    ? '*'
    : text
        .replace(MARKUP, '*')
        .replace(VARIABLE, '*')
        .replace(/\$\{[^}]*\}|\$\w+/g, '*')
}

/** The values that the text gives to this key, as globs. The text need not parse. */
export function idsIn(text: string, key: string): string[] {
  const assignments = text.matchAll(new RegExp(String.raw`^[ \t{]*"?${key}"?[ \t]*[=:][ \t]*(.*)`, 'gim'))
  return [...assignments].map(([, written = '']) => {
    const quoted = /^\\?"(.*?)\\?"\s*(?:$|[,#/}])/.exec(written) ?? /^"([\w-]+)$/.exec(written)
    return quoted ? asGlob(quoted[1] ?? '') : '*'
  })
}

/** For a file that Nomad refuses at this line: whether it was never meant to reach Nomad as it is. */
export function isTemplate(source: Source, line: number, reason: string, renderedWords: RenderedWords): boolean {
  if (TEMPLATE_NAME.test(source.file)) return true
  const tokens = [...tokensOf(source.text)]
  if (DIRECTIVE.test(tokens.map(({ kind, text }) => (kind === 'string' ? '""' : text)).join(''))) return true
  if (NOT_ABOUT_A_VALUE.test(reason) || !tokens.some((token) => token.line === line)) return false
  const written = lineText(source, line)
  // A task's template is written in braces too.
  return !/^\s*data\s*=/.test(written) && isBalanced(written) && hasPlaceholder(written, renderedWords)
}

/** A line that lacks a quote or a bracket is wrong whatever is filled in. */
function isBalanced(line: string): boolean {
  const rest = line.replace(MARKUP, '').replace(/\\./g, '')
  const count = (sign: string): number => rest.split(sign).length - 1
  return count('"') % 2 === 0 && count('(') === count(')') && !/\{\{\{/.test(line)
}
