import type { onSendHookHandler } from 'fastify'
import { withoutTokenSecrets } from '../../cluster/acl/tokens.ts'
import { isUnderTest } from '../../world/journal.ts'

const NO_REPLY = 0
const DROPPED = 'An injected fault dropped the connection.'

/** And in the log. */
export const noteInJournal: onSendHookHandler = ({ call }, { encoded, raw }, _payload, done) => {
  const { method, search, world, caller, csiCalls: calls, isDropped } = call
  const status = isDropped || raw.destroyed ? NO_REPLY : encoded.status
  // People do mistake a token's secret for its accessor. Such a request is always refused, and so has a hint.
  const hint = isDropped ? DROPPED : encoded.hint && withoutTokenSecrets(world.cluster, encoded.hint)
  const path = hint ? withoutTokenSecrets(world.cluster, call.path) : call.path
  if (isUnderTest(path)) {
    world.journal.add({ method, path, search, status, accessor: caller.accessor || null, hint: hint ?? null, calls })
  }
  const { log } = call.service
  if (hint) log.info({ method, path, status, hint }, `${method} ${path} ${status}`)
  else if (log.level === 'debug') log.debug({ method, path, status }, `${method} ${path} ${status}`)
  done()
}
