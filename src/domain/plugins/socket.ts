import { resolve } from 'node:path'
import { InputError } from '../../lang/input-error.ts'

const SCHEME = 'unix://'
// The system would cut a longer one short, and so name another file.
const LONGEST_PATH_BYTES = process.platform === 'linux' ? 107 : 103

export type SocketAddress = `unix://${string}`

export const isSocketAddress = (text: string): text is SocketAddress => text.startsWith(SCHEME)

/** The absolute path in `unix://PATH`, or in a bare path. Throws an `InputError`. */
export function socketPath(address: string, base = '.'): string {
  const given = isSocketAddress(address) ? address.slice(SCHEME.length) : address
  if (!given || /^\w+:/.test(given)) throw new InputError('expected a Unix socket, such as unix:///run/csi.sock')
  const path = resolve(base, given)
  if (Buffer.byteLength(path) > LONGEST_PATH_BYTES) {
    throw new InputError(`a socket's path holds at most ${LONGEST_PATH_BYTES} bytes, and ${path} is longer`)
  }
  return path
}
