// A driver's error may quote the request that it refuses, or one that it remembers.
import { REDACTED, type Secrets } from '../../domain/secrets.ts'
import { goQuote } from '../../lang/go-text.ts'
import type { Rpc } from '../../domain/plugins/grpc.ts'
import type { CsiRequest } from '../csi.ts'

/** Of the secrets last sent to a driver, which are looked for in its errors. */
const REMEMBERED_CHARACTERS = 256 * 1024

// A shorter value, such as the mount flag "ro", turns up by chance. It is hidden only in the answer to its own call,
// and only where it stands alone: not in "error".
const DISTINCTIVE_LENGTH = 6

export class Redaction {
  /** The most recently sent comes last. */
  readonly #values = new Set<string>()
  #length = 0

  remember(request: CsiRequest<Rpc>): void {
    this.rememberValues(secretsIn(request))
  }

  rememberSecrets(secrets: Secrets): void {
    this.rememberValues(Object.values(secrets.reveal()))
  }

  rememberValues(values: readonly string[]): void {
    for (const value of values.filter(({ length }) => length >= DISTINCTIVE_LENGTH)) {
      if (!this.#values.delete(value)) this.#length += value.length
      this.#values.add(value)
    }
    for (const oldest of this.#values) {
      if (this.#length <= REMEMBERED_CHARACTERS) break
      this.#values.delete(oldest)
      this.#length -= oldest.length
    }
  }

  apply(text: string, request?: CsiRequest<Rpc>): string {
    const values = [...this.#values, ...(request ? secretsIn(request) : [])]
    const spellings = values.filter(({ length }) => length <= text.length).flatMap(spellingsOf)
    // Marked first and replaced at the end, since one secret may overlap another.
    const isHidden = new Array<boolean>(text.length).fill(false)
    for (const spelling of new Set(spellings)) {
      for (let at = text.indexOf(spelling); at >= 0; at = text.indexOf(spelling, at + 1)) {
        const end = at + spelling.length
        const standsAlone = !/[a-z\d]/i.test(text.charAt(at - 1) + text.charAt(end))
        if (standsAlone || spelling.length >= DISTINCTIVE_LENGTH) isHidden.fill(true, at, end)
      }
    }
    return isHidden.map((hidden, at) => (!hidden ? text[at] : isHidden[at - 1] ? '' : REDACTED)).join('')
  }
}

function secretsIn(request: CsiRequest<Rpc>): string[] {
  const capabilities =
    'capabilities' in request ? request.capabilities : 'capability' in request ? [request.capability] : []
  const flags = capabilities.flatMap((capability) => capability?.mountOptions?.flags?.reveal() ?? [])
  const flagValues = flags.flatMap((flag) => flag.match(/(?<==)[^,]+/g) ?? [])
  return [...('secrets' in request ? Object.values(request.secrets.reveal()) : []), ...flags, ...flagValues].filter(
    Boolean,
  )
}

/** As it is, and as Go, JSON, a URL or base64 would print it. */
function spellingsOf(value: string): string[] {
  const quoted = [goQuote(value), JSON.stringify(value)].map((text) => text.slice(1, -1))
  return [value, ...quoted, encodeURIComponent(value.toWellFormed()), Buffer.from(value).toString('base64')]
}
