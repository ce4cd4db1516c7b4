// What Terraform and scripts would add to a cluster, or fill in. None is run, so this only keeps a file from being blamed.
import { basename } from 'node:path'
import { matchesGlob } from '../../lang/glob.ts'
import { InputError } from '../../lang/input-error.ts'
import { isTerraform } from '../../world/scenario/file-kinds.ts'
import { readHead } from '../../world/scenario/text-file.ts'
import { idsIn } from './placeholders.ts'

/** A file that makes CSI volumes once it is run or rendered, and their IDs as globs. */
export interface VolumeMaker {
  file: string
  globs: string[]
}

export interface OtherTools {
  /** Every word in their files. */
  words: Set<string>
  /** The words of those that render templates. */
  renderedWords: Set<string>
  /** The names of the files that Terraform renders. */
  renderedFiles: Set<string>
  /** The names of the job files to which Terraform gives variables, each with the file that does. */
  variableSetters: Map<string, string>
  volumeMakers: VolumeMaker[]
}

const SCRIPT_OR_DATA = /\.(sh|bash|ya?ml|j2|tpl|tmpl|tftpl|mk|env|vars|nix|py)$|(^|[/\\])[\w-]+$/i
const WORD = /\w[\w-]*/g
const RENDERS = /\b(envsubst|sed|templatefile|template_file)\b|\breplace\(/
const RENDERED_FILE = /\btemplatefile\(\s*"([^"\n]+)"|^[ \t]*template\s*=\s*(?:"\$\{)?file\(\s*"([^"\n]+)"/gm
const JOB_FILE = /^[ \t]*jobspec\s*=\s*file\("([^"\n]+)"/gm
const VOLUME_RESOURCE = /^[ \t]*resource\s+"nomad_(csi_|external_)?volume(_registration)?"/m
const EMBEDDED_SPEC = /\btype\s*=\s*\\?"csi\\?"/
/** With fewer, a glob such as `*[*]` would stand for any volume. */
const FEWEST_FIXED_CHARACTERS = 3
/** Data files can hold any number of distinct words. */
const MOST_WORDS = 1_000_000

export function readOtherTools(files: readonly string[]): OtherTools {
  const tools: OtherTools = {
    words: new Set(),
    renderedWords: new Set(),
    renderedFiles: new Set(),
    variableSetters: new Map(),
    volumeMakers: [],
  }
  for (const file of files.filter((each) => isTerraform(each) || SCRIPT_OR_DATA.test(each))) {
    const text = headOrNothing(file)
    const renders = RENDERS.test(text)
    for (const word of tools.words.size < MOST_WORDS ? (text.match(WORD) ?? []) : []) {
      tools.words.add(word)
      if (renders) tools.renderedWords.add(word)
    }
    if (VOLUME_RESOURCE.test(text)) tools.volumeMakers.push({ file, globs: idsIn(text, 'volume_id') })
    else if (EMBEDDED_SPEC.test(text) && text.includes('plugin_id'))
      tools.volumeMakers.push({ file, globs: idsIn(text, 'id') })
    if (!isTerraform(file)) continue
    for (const [, path, older] of text.matchAll(RENDERED_FILE)) tools.renderedFiles.add(basename(path ?? older ?? ''))
    if (!/^[ \t]*hcl2\s*\{/m.test(text)) continue
    for (const [, path = ''] of text.matchAll(JOB_FILE)) tools.variableSetters.set(basename(path), file)
  }
  return tools
}

export function headOrNothing(file: string): string {
  try {
    return readHead(file)
  } catch (error) {
    if (error instanceof InputError) return ''
    throw error
  }
}

export function mentions({ words }: OtherTools, name: string): boolean {
  return (name.match(WORD) ?? []).every((word) => words.has(word))
}

/** The file that may make a CSI volume. Where that works the ID out, some script or data must name the volume. */
export function makerOf(id: string, makers: readonly VolumeMaker[], tools: OtherTools): string | undefined {
  const isSpecific = (glob: string): boolean =>
    !glob.includes('*') || glob.replaceAll('*', '').length >= FEWEST_FIXED_CHARACTERS
  const matching = (test: (glob: string) => boolean): string | undefined =>
    makers.find(({ globs }) => globs.some((glob) => matchesGlob(glob, id) && test(glob)))?.file
  return matching(isSpecific) ?? matching(() => mentions(tools, id.replace(/\[\d+\]$/, '')))
}
