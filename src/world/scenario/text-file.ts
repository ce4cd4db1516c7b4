import { closeSync, openSync, readFileSync, readSync, statSync } from 'node:fs'
import { legacyHookDecode } from '@exodus/bytes/encoding-lite.js'
import { InputError } from '../../lang/input-error.ts'
import { inMiB, LIMITS } from '../../lang/limits.ts'

const PROBLEMS: Record<string, string> = {
  ENOENT: 'no such file',
  EISDIR: 'it is a folder',
  EACCES: 'permission denied',
}

const COMMENT = /^[ \t]*(#|\/\/).*|[ \t](#|\/\/)[^"'\n]{0,1000}$/gm
const HEAD_BYTES = 256 * 1024
let head: Buffer | undefined

export function reading<T>(file: string, read: () => T): T {
  try {
    return read()
  } catch (error) {
    const { code = '', message } = error as NodeJS.ErrnoException
    throw new InputError(`cannot read ${file}: ${PROBLEMS[code] ?? message}`)
  }
}

export function readBytes(file: string): Buffer {
  return reading(file, () => {
    if (statSync(file).size > LIMITS.bodyBytes)
      throw new Error(`it is larger than the limit of ${inMiB(LIMITS.bodyBytes)}`)
    return readFileSync(file)
  })
}

/** The start of any file, to tell what it is. */
export function readHead(file: string): string {
  return reading(file, () => {
    const descriptor = openSync(file, 'r')
    try {
      head ??= Buffer.allocUnsafe(HEAD_BYTES)
      return withPlainLineEnds(legacyHookDecode(head.subarray(0, readSync(descriptor, head))))
    } finally {
      closeSync(descriptor)
    }
  })
}

/** A user's file as clean text, whatever byte order mark or line ends their editor gave it. */
export function readTextFile(file: string): string {
  const text = withPlainLineEnds(legacyHookDecode(readBytes(file)))
  // A name or a secret with a damaged letter would load without complaint. In a comment, Nomad takes one too.
  if (text.includes('\0') || (text.includes('\ufffd') && text.replace(COMMENT, '').includes('\ufffd')))
    throw new InputError(`cannot read ${file}: it is not UTF-8 text; save it as UTF-8`)
  return text
}

function withPlainLineEnds(text: string): string {
  return text.replace(/\r\n?/g, '\n')
}
