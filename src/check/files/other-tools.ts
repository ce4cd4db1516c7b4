// What Terraform, scripts and templates would add to a cluster. None is run, so this only keeps a job from being blamed.
import { basename } from 'node:path'
import { matchesGlob } from '../../lang/glob.ts'
import { InputError } from '../../lang/input-error.ts'
import { lazily } from '../../lang/lazily.ts'
import { isTerraform } from '../../world/scenario/file-kinds.ts'
import { readHead } from '../../world/scenario/text-file.ts'
import { asGlob } from './placeholders.ts'

interface Text {
  file: string
  text: string
}

const SCRIPT_OR_DATA = /\.(sh|bash|ya?ml|j2|tpl|tmpl|tftpl|mk|env|vars|nix|py)$|(^|[/\\])(makefile|justfile|[\w-]+)$/i
const VOLUME_RESOURCE = /^\s*resource\s+"nomad_(csi_|external_)?volume(_registration)?"/m
const EMBEDDED_SPEC = /\btype\s*=\s*\\?"csi\\?"/
/** With fewer, a pattern such as `*[*]` would stand for any volume. */
const TELLING_CHARACTERS = 3

function* textsOf(files: readonly string[]): Iterable<Text> {
  for (const file of files) {
    try {
      yield { file, text: readHead(file) }
    } catch (error) {
      if (!(error instanceof InputError)) throw error
    }
  }
}

/** The names of the job files to which Terraform gives variables, each with the file that does. */
export function runByTerraform(others: readonly string[]): Map<string, string> {
  const setters = [...textsOf(others.filter(isTerraform))].filter(({ text }) => /^\s*hcl2\s*\{/m.test(text))
  return new Map(
    setters.flatMap(({ file, text }) =>
      [...text.matchAll(/^\s*jobspec\s*=\s*file\("([^"\n]+)"/gm)].map(([, path = '']) => [basename(path), file]),
    ),
  )
}

/** The names of the files that Terraform's `templatefile` is given. */
export function renderedByTerraform(others: readonly string[]): Set<string> {
  const calls = [...textsOf(others.filter(isTerraform))].flatMap(({ text }) => [
    ...text.matchAll(/\btemplatefile\(\s*"([^"\n]+)"|^\s*template\s*=\s*(?:"\$\{)?file\(\s*"([^"\n]+)"/gm),
  ])
  return new Set(calls.map(([, path, older]) => basename(path ?? older ?? '')))
}

/** The IDs that the text gives to this key, as globs. */
export function idsIn(text: string, key: string): string[] {
  const assignments = text.matchAll(new RegExp(String.raw`^[ \t{]*"?${key}"?[ \t]*[=:][ \t]*(.*)`, 'gim'))
  return [...assignments].map(([, written = '']) => {
    const quoted = /^\\?"(.*?)\\?"\s*(?:$|[,#/}])/.exec(written)?.[1]
    return quoted === undefined ? '*' : asGlob(quoted)
  })
}

/** Gives the file that may make a CSI volume. Where its ID is worked out, some script or data must name the volume. */
export function volumeMakers(
  templates: readonly Text[],
  others: readonly string[],
): (id: string) => string | undefined {
  const scripts = others.filter((file) => isTerraform(file) || SCRIPT_OR_DATA.test(file))
  const makers = lazily(() => {
    const found = templates.map(({ file, text }) => ({ file, globs: idsIn(text, 'id') }))
    for (const { file, text } of textsOf(scripts)) {
      if (VOLUME_RESOURCE.test(text)) found.push({ file, globs: idsIn(text, 'volume_id') })
      else if (EMBEDDED_SPEC.test(text) && text.includes('plugin_id')) found.push({ file, globs: idsIn(text, 'id') })
    }
    return found
  })
  const words = lazily(() => {
    const all = new Set<string>()
    for (const { text } of textsOf(scripts)) for (const [word] of text.matchAll(/\w[\w-]*/g)) all.add(word)
    return all
  })
  return (id) => {
    const isTelling = (glob: string): boolean =>
      !glob.includes('*') || glob.replaceAll('*', '').length >= TELLING_CHARACTERS
    const isNamed = (): boolean =>
      (id.replace(/\[\d+\]$/, '').match(/\w[\w-]*/g) ?? []).every((word) => words().has(word))
    const matching = (test: (glob: string) => boolean): string | undefined =>
      makers().find(({ globs }) => globs.some((glob) => matchesGlob(glob, id) && test(glob)))?.file
    return matching(isTelling) ?? matching(isNamed)
  }
}
