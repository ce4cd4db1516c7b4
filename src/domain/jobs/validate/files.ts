// The blocks that put a file into a task's folder: templates, artifacts and a dispatch's payload.
import { posix } from 'node:path'
import { formatDuration as shown } from '../../../lang/duration.ts'
import { goQuote } from '../../../lang/go-text.ts'
import { RUNTIME_VARIABLE } from '../blocks/fields.ts'
import type { Artifact, Template } from '../blocks/task.ts'
import type { Task } from '../job.ts'
import { advised, broken, first, nested, type Problems } from './problem.ts'

const HEX_DIGITS = new Map(Object.entries({ md5: 32, sha1: 40, sha256: 64, sha512: 128 }))

export function* templateProblems({ Templates }: Task): Problems {
  const positions = new Map<string, number>()
  for (const [at, template] of (Templates ?? []).entries()) {
    yield* nested(`Template ${at + 1} validation failed: `, ownProblems(template))
    const earlier = positions.get(template.DestPath)
    if (earlier) yield `Template ${at + 1} has same destination as ${earlier}`
    else positions.set(template.DestPath, at + 1)
  }
}

function* ownProblems(template: Template): Problems {
  const { SourcePath, EmbeddedTmpl, DestPath, ChangeMode, ChangeScript, ChangeSignal, Envvars, Splay, Perms } = template
  const { Min = null, Max = null } = template.Wait ?? {}
  if (SourcePath === '' && EmbeddedTmpl === '') yield 'Must specify a source path or have an embedded template'
  if (DestPath === '') yield 'Must specify a destination for the template'
  yield* destinationProblems('task', DestPath)
  yield* broken([
    [
      !['noop', 'signal', 'script', 'restart'].includes(ChangeMode),
      'Invalid change mode. Must be one of the following: noop, signal, script, restart',
    ],
    [ChangeMode === 'signal' && !ChangeSignal, 'Must specify signal value when change mode is signal'],
    [ChangeMode === 'signal' && Envvars, 'cannot use signals with env var templates'],
    [
      ChangeMode === 'script' && !ChangeScript,
      'must specify change script configuration value when change mode is script',
    ],
    [
      ChangeMode === 'script' && ChangeScript?.Command === '',
      'must specify script path value when change mode is script',
    ],
    [Splay < 0, 'Must specify positive splay value'],
  ])
  const fault = Perms && unsignedFault(Perms, 8, 0o7777)
  if (fault) yield `Failed to parse ${goQuote(Perms)} as octal: strconv.ParseUint: parsing ${goQuote(Perms)}: ${fault}`
  if (Min !== null && Max !== null && Min > Max) yield `wait min ${shown(Min)} is greater than max ${shown(Max)}`
}

/** Why Go does not take `text` for a number up to `most`. It reads from the left, and tells what it meets first. */
export function unsignedFault(text: string, base: 8 | 10, most: number): string | undefined {
  const digits = (base === 8 ? /^[0-7]*/ : /^\d*/).exec(text)?.[0] ?? ''
  if (parseInt(digits, base) > most) return 'value out of range'
  return digits === '' || digits !== text ? 'invalid syntax' : undefined
}

/** `folder` is where the path starts, below the allocation's own. */
export function* destinationProblems(folder: string, path = ''): Problems {
  const root = '/alloc-dir/alloc-id'
  if (!posix.relative(root, posix.join(root, folder, path)).startsWith('..')) return
  yield advised('destination escapes allocation directory', 'Choose a path below local/, secrets/ or ../alloc/.')
}

export function* artifactProblems({ GetterSource, GetterMode, GetterOptions, RelativeDest }: Artifact): Problems {
  if (GetterSource === '') yield 'source must be specified'
  if (!['', 'any', 'file', 'dir'].includes(GetterMode)) {
    yield `invalid artifact mode ${goQuote(GetterMode)}; must be one of: any, file, dir`
  }
  yield* destinationProblems('task', RelativeDest)
  const checksum = GetterOptions?.checksum
  if (checksum !== undefined && !checksum.match(RUNTIME_VARIABLE)) yield* checksumProblems(checksum.trim())
}

function checksumProblems(checksum: string): Problems {
  const [type = '', hex = '', ...rest] = checksum.split(':')
  const stray = /[^\da-f]/i.exec(Buffer.from(hex).toString('latin1'))?.[0]
  return first(
    broken([
      [checksum === '', 'checksum value cannot be empty'],
      [!checksum.includes(':') || rest.length > 0, `checksum must be given as "type:value"; got ${goQuote(checksum)}`],
      [stray, `invalid checksum: encoding/hex: invalid byte: ${codePoint(stray ?? ' ')}`],
      [hex.length % 2, 'invalid checksum: encoding/hex: odd length hex string'],
      [!HEX_DIGITS.has(type), `unsupported checksum type: ${type}`],
      [HEX_DIGITS.get(type) !== hex.length, `invalid ${type} checksum: ${hex}`],
    ]),
  )
}

/** Go's `%#U`. */
function codePoint(character: string): string {
  const code = `U+${character.charCodeAt(0).toString(16).toUpperCase().padStart(4, '0')}`
  return /[ -~\xa1-\xff]/.test(character) ? `${code} '${character}'` : code
}
