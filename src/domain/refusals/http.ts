// Refusals that any route can give.
import { inMiB, LIMITS } from '../../lang/limits.ts'
import { nearest, unknownName } from '../../lang/suggest.ts'
import { Refusal } from '../refusal.ts'

export const emptyBody = (): Refusal => new Refusal(400, 'Request body is empty', 'This route takes a JSON body.')

export const malformedBody = (problem: string, advice = 'The body cannot be read.'): Refusal =>
  new Refusal(400, problem, `${advice} /_mock/docs shows the JSON that this route takes.`)

/** No refusal but a hint: Nomad passes over such a key without a word. */
export function ignoredKey(key: string, path: string, known: readonly string[]): string {
  const guess = nearest(key, known)
  const advice = guess === undefined ? '.' : `; did you mean "${guess}"?`
  return `The key ${JSON.stringify(key.slice(0, 64))}${path && ` in ${path}`} was ignored${advice}`
}

export const malformedInput = (problem: string): Refusal => new Refusal(400, problem, problem)

export const malformedRequest = (): Refusal =>
  new Refusal(400, '400 Bad Request', 'The request is not valid HTTP. In a URL, each % must start a UTF-8 escape.')

export const bodyTooLarge = (): Refusal =>
  new Refusal(413, `request body is larger than the limit of ${inMiB(LIMITS.bodyBytes)}`, 'Send less at a time.')

export const replyTooLarge = (): Refusal =>
  new Refusal(
    400,
    `the reply would be larger than the limit of ${inMiB(LIMITS.dataBytes)}`,
    'Ask for less at a time: with per_page, a prefix, or a list that holds stubs.',
  )

export const invalidMethod = (allowed: readonly string[] = []): Refusal =>
  new Refusal(
    405,
    'Invalid method',
    allowed.length > 0
      ? `This path takes ${allowed.join(', ')}.`
      : 'Nomad serves nothing at this path with this method.',
  )

export const resourceNotFound = (hint = 'Nomad has nothing at this path.'): Refusal =>
  new Refusal(404, 'resource not found', hint)

export const unknownPath = (): Refusal => new Refusal(404, '', 'There is no such route. /_mock/docs lists the routes.')

export const notEmulated = (what: string): Refusal =>
  new Refusal(501, `nomad-csi-mock does not emulate ${what}`, '/_mock/docs lists what is emulated.')

/** Adds the way out to the refusal of a route that is not emulated. */
export const stubbable = ({ status, message, hint }: Refusal, method: string, path: string): Refusal =>
  new Refusal(
    status,
    message,
    `${hint} To give this route an answer, POST /_mock/stubs with ${JSON.stringify({ method, path, body: {} })}.`,
  )

/** Nomad's own refusal of a method, with a hint that names the right ones. */
export const wrongMethod = ({ status, message }: Refusal, allowed: readonly string[]): Refusal =>
  new Refusal(status, message, invalidMethod(allowed).hint)

export const noPathToRegion = (region: string, known: readonly string[]): Refusal =>
  new Refusal(500, 'No path to region', `${unknownName('region', region, known)}. POST /_mock/regions adds one.`)

export const foreignOrigin = (origin: string): Refusal =>
  new Refusal(403, 'Permission denied', `The request came from a page at ${origin}. Allow that with --cors ${origin}.`)

export const foreignHost = (name: string): Refusal =>
  new Refusal(
    403,
    `nomad-csi-mock does not answer to the name ${name}; start it with --allow-host ${name}`,
    'Any site can point its own name at this machine, and its pages could then use the emulator. ' +
      `Use an IP address or localhost, or allow the name with --allow-host ${name} (allowHosts in the library).`,
  )

/** Nomad tells a denial by how the error's text ends, so a plugin's "mkdir: Permission denied" passes for one. */
export function mistakenForDenial(refusal: Refusal): Refusal | undefined {
  const ending = ['Permission denied', 'ACL token not found'].find((text) => refusal.message.endsWith(text))
  if (refusal.status !== 500 || !ending) return undefined
  return new Refusal(403, ending, `The token is not at fault. The error was: ${refusal.message}. ${refusal.hint}`)
}

export const storeFailed = (problem: string): Refusal =>
  new Refusal(500, `could not write to the database: ${problem}`, 'Nothing was changed. Check that the disk has room.')

export const internalError = (): Refusal =>
  new Refusal(
    500,
    'internal error in nomad-csi-mock',
    "This is a bug in the emulator. The server's log has the details.",
  )
