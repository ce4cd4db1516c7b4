// What Levant, Nomad Pack, Jinja, Terraform, envsubst or sed would fill in before Nomad saw the file.
import { tokensOf } from '../../lang/hcl/outline.ts'
import { lineText, type Source } from './source.ts'

/** HCL or Nomad fills these in. */
const NOT_NOMADS = String.raw`(?!(?:var|local|attr|node|meta|env|secret|device)[.[]|NOMAD_|(?:BASE|JOB|TASK|TASKGROUP)\})`
const PLACEHOLDER = new RegExp(
  [
    String.raw`\$\{${NOT_NOMADS}[^}]{0,200}\}`,
    String.raw`\$${NOT_NOMADS}[A-Z_]\w+`,
    String.raw`\[\[.{0,200}?\]\]|\{\{.{0,200}?\}\}|<%.{0,200}?%>`,
    String.raw`__[A-Z]\w{0,60}__|@[A-Z_]{2,60}@|%[A-Z_]{2,60}%|^<[\w -]+>$`,
  ].join('|'),
  'g',
)
/** Outside strings and heredocs, where Nomad's own templates cannot be. */
const DIRECTIVE = new RegExp(String.raw`\[\[(?:[-.$/]|if|range|template|define)|\{[{%]|%\{|<%|\$\{${NOT_NOMADS}`)
/** No value on the line would mend these. */
const ABOUT_A_KEY =
  /^(Argument or block definition|Unsupported (argument|block)|Unexpected comma|Invalid argument name)/
const TEMPLATE_NAME = /\.(tpl|tmpl|tftpl|template|ctmpl|gotmpl|j2|jinja2?|erb|mustache|in)(\.\w+)?$/i

export function hasPlaceholder(text: string): boolean {
  return text.search(PLACEHOLDER) >= 0
}

/** What the text may turn into, with `*` for each placeholder. */
export function asGlob(text: string): string {
  return /^[A-Z]+(_[A-Z]+)+$/.test(text) ? '*' : text.replace(PLACEHOLDER, '*').replace(/\$\{[^}]*\}|\$\w+/g, '*')
}

/** For a file that Nomad refuses at this line: whether it was never meant to reach Nomad as it is. */
export function isTemplate(source: Source, line: number, reason: string): boolean {
  if (TEMPLATE_NAME.test(source.file)) return true
  const tokens = [...tokensOf(source.text)]
  if (DIRECTIVE.test(tokens.map(({ kind, text }) => (kind === 'string' ? '""' : text)).join(''))) return true
  const written = !ABOUT_A_KEY.test(reason) && tokens.some((token) => token.line === line) ? lineText(source, line) : ''
  // A task's template is written in braces too.
  return !/^\s*data\s*=/.test(written) && hasPlaceholder(written)
}
