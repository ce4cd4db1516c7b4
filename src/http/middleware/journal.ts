import type { onSendHookHandler } from 'fastify'
import { isUnderTest, NO_REPLY } from '../../world/journal.ts'
import type { OpenRequest } from '../decorators.ts'
import type { Encoded } from '../reply/encode.ts'

type Outcome = Pick<Encoded, 'status' | 'error' | 'hint'>

const DROPPED = { status: NO_REPLY, error: 'connection dropped', hint: 'An injected fault dropped the connection.' }
const GAVE_UP = { status: NO_REPLY, error: 'the client hung up before the reply' }

/** And in the log. Neither gets a token's secret, wherever in the request it stood. */
export const noteInJournal: onSendHookHandler = ({ call, url }, { encoded }, _payload, done) => {
  const { method, world, caller, cause, regions } = call
  const { tokenSecrets } = regions
  const outcome = outcomeOf(call, encoded)
  const { status } = outcome
  const path = tokenSecrets.redact(call.path)
  const hint = outcome.hint ? tokenSecrets.redact(outcome.hint) : null

  if (isUnderTest(path) && !call.isTestRequest) {
    // Escapes are undone first, since they could hide a secret.
    const search = tokenSecrets.redact(call.search.includes('%') ? call.query.toString() : call.search)
    const error = outcome.error === undefined ? null : tokenSecrets.redact(outcome.error)
    const accessor = caller.accessor || null
    const at = world.cluster.clock.now()
    const subjects = call.subjects?.map(({ kind, name, namespace }) => ({
      kind,
      name: tokenSecrets.redact(name),
      namespace: tokenSecrets.redact(namespace),
    }))
    world.journal.add({ at, method, path, search, status, error, accessor, hint, cause, subjects }, url.length)
  }
  const { log } = call.instance
  if (hint) log.info({ method, path, status, hint }, `${method} ${path} ${status}`)
  else if (log.level === 'debug') log.debug({ method, path, status }, `${method} ${path} ${status}`)
  done()
}

function outcomeOf({ isDropped, response, path, query, route }: OpenRequest, encoded: Encoded): Outcome {
  if (isDropped) return DROPPED
  if (response.destroyed) return GAVE_UP
  // A stub or a fault may answer a conflict with the variable, as Nomad does.
  if (path.startsWith('/v1/var/') && encoded.error?.includes('"Items"')) return { ...encoded, error: '[REDACTED]' }
  // What follows the colon quotes the filter or the file, which could spell out a secret.
  const quotesInput = query.has('filter') || route?.quotesBody
  if (encoded.error && quotesInput) return { ...encoded, error: encoded.error.replace(/:.*/s, '') }
  return encoded
}
