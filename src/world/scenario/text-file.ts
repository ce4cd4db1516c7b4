import { readFileSync, statSync } from 'node:fs'
import { InputError } from '../../lang/input-error.ts'
import { LIMITS } from '../../lang/limits.ts'

const PROBLEMS: Record<string, string> = {
  ENOENT: 'no such file',
  EISDIR: 'it is a folder',
  EACCES: 'permission denied',
  ERR_ENCODING_INVALID_ENCODED_DATA: 'it is not UTF-8 text; save it as UTF-8',
}

/** A user's file as clean text, whatever byte order mark or line ends their editor gave it. */
export function readTextFile(file: string): string {
  try {
    if (statSync(file).size > LIMITS.bodyBytes)
      throw new Error(`it is larger than the limit of ${LIMITS.bodyBytes / 2 ** 20} MiB`)
    const bytes = readFileSync(file)
    return new TextDecoder(encodingOf(bytes), { fatal: true }).decode(bytes).replace(/\r\n?/g, '\n')
  } catch (error) {
    const { code = '', message } = error as NodeJS.ErrnoException
    throw new InputError(`cannot read ${file}: ${PROBLEMS[code] ?? message}`)
  }
}

// Windows PowerShell writes UTF-16 when output is redirected.
function encodingOf([first, second]: Buffer): string {
  if (first === 0xff && second === 0xfe) return 'utf-16le'
  return first === 0xfe && second === 0xff ? 'utf-16be' : 'utf-8'
}
