// The variables that a job's templates cannot do without. No template is run, so only a read that is sure to happen
// counts: one with a literal path, under no condition but `with nomadVar` itself.
import { posix } from 'node:path'
import { encodeJson } from '../../lang/json/encode.ts'
import type { Template } from '../jobs/blocks/task.ts'
import type { Job, Task } from '../jobs/job.ts'
import type { VariableName } from './variable.ts'

export interface TemplateRead extends VariableName {
  group: string
  task: string
  /** The template's `destination`. */
  destination: string
}

const COMMENT_START = /(-\s)?\/\*/y
const TOKEN = /"(?:[^"\\\n]|\\.)*"|`[^`]*`|'(?:[^'\\\n]|\\.)*'|[\w$.]+|:=|\S|\s+/y
/** With an escape or a region, the path is left alone. */
const LITERAL_NAME = /^["`]([^@\\]*)(?:@([\w-]+))?["`]$/
const OPENS_BLOCK = ['if', 'with', 'range', 'define', 'block']
/** With an empty path, `nomadVar` gives nothing. */
const WITH_VARIABLE = /^with (\$\w+ := )?nomadVar ["`][^ ]+["`]$/
const SIGN_OF_WRITING = /NOMAD_TOKEN|api\.sock|v1\/var|var\W+(put|lock)/

export function templateReadsOf(job: Job): TemplateRead[] {
  const tasks = job.TaskGroups.flatMap(({ Tasks }) => Tasks)
  if (!tasks.some(({ Templates }) => Templates?.some(({ EmbeddedTmpl }) => EmbeddedTmpl.includes('nomadVar'))))
    return []
  const writers = tasks.filter(mayWriteVariables)
  return job.TaskGroups.filter(({ Count }) => Count !== 0).flatMap((group) =>
    group.Tasks.filter((task) => writers.every((writer) => writer === task)).flatMap((task) =>
      (task.Templates ?? []).flatMap((template) =>
        literalsRead(template)
          .flatMap((literal) => nameOf(literal, job.Namespace) ?? [])
          .map((name) => ({ ...name, group: group.Name, task: task.Name, destination: template.DestPath })),
      ),
    ),
  )
}

/** Such a task may write what another task of its job waits for. */
function mayWriteVariables({ Identity, Config, Env, Templates }: Task): boolean {
  const scripts = (Templates ?? []).map(({ EmbeddedTmpl }) => EmbeddedTmpl)
  return Boolean(Identity?.Env || Identity?.File) || SIGN_OF_WRITING.test(encodeJson([Config, Env, scripts]))
}

function nameOf(literal: string, ownNamespace: string): VariableName | undefined {
  const [, written = '', namespace = ownNamespace] = LITERAL_NAME.exec(literal) ?? []
  const path = posix.join('/', written.trim()).split('/').filter(Boolean).join('/')
  return path ? { namespace, path } : undefined
}

function literalsRead(template: Template): string[] {
  const literals = new Set<string>()
  /** For each block that is open, whether its body is sure to run. */
  const blocks: boolean[] = []
  for (const tokens of actionsOf(template)) {
    const [keyword = ''] = tokens
    if (keyword === 'end' || keyword === 'else') blocks.pop()
    if (keyword === 'else') blocks.push(false)
    const isSure = blocks.at(-1) !== false && !tokens.includes('and') && !tokens.includes('or')
    if (isSure) for (const literal of argumentsOfNomadVar(tokens)) literals.add(literal)
    if (OPENS_BLOCK.includes(keyword)) blocks.push(isSure && WITH_VARIABLE.test(tokens.join(' ')))
  }
  return [...literals]
}

/** Of `nomadVar "PATH"`, and of `"PATH" | nomadVar` at the start of a pipeline. */
function argumentsOfNomadVar(tokens: string[]): string[] {
  const endsCall = (token = ')'): boolean => token === ')' || token === '|'
  const startsPipeline = (token = '('): boolean => ['(', ':=', '=', ...OPENS_BLOCK].includes(token)
  return tokens.flatMap((token, at) => {
    if (token !== 'nomadVar') return []
    if (tokens[at - 1] !== '|') return endsCall(tokens[at + 2]) ? (tokens[at + 1] ?? []) : []
    return endsCall(tokens[at + 1]) && startsPipeline(tokens[at - 3]) ? (tokens[at - 2] ?? []) : []
  })
}

/** The tokens of each action, without spaces and trim marks. A template that cannot be read to its end has none. */
function actionsOf({ EmbeddedTmpl: text, LeftDelim, RightDelim }: Template): string[][] {
  const [left, right] = [LeftDelim || '{{', RightDelim || '}}']
  const actions: string[][] = []
  for (let at = text.indexOf(left); at >= 0; at = text.indexOf(left, at + right.length)) {
    at += left.length
    COMMENT_START.lastIndex = at
    const isComment = COMMENT_START.test(text)
    if (isComment) at = text.indexOf('*/', COMMENT_START.lastIndex)
    const tokens: string[] = []
    while (!text.startsWith(right, at)) {
      TOKEN.lastIndex = at
      const token = at >= 0 && TOKEN.exec(text)?.[0]
      if (!token || /^["`']$/.test(token)) return []
      if (token.trim() && token !== '-') tokens.push(token)
      at += token.length
    }
    if (!isComment) actions.push(tokens)
  }
  return actions
}
