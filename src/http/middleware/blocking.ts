// A route that watches something: answered from the cache where it can be, and after a wait where that is asked for.
import type { preHandlerHookHandler } from 'fastify'
import type { OpenRequest } from '../decorators.ts'
import { BlockingQuery } from '../reply/blocking-query.ts'
import { readNow, type Reading } from '../reply/reading.ts'
import { readOptionsOf, type ReadOptions } from '../request/read-options.ts'
import { reidentify } from '../rights.ts'
import type { Route, Watch } from '../route.ts'
import { authorise } from './acl.ts'

/** A read that need not wait is answered without a promise, which keeps the commonest request cheap. */
export const blockingQuery: preHandlerHookHandler = ({ call }, reply, done) => {
  const { route } = call
  if (!route?.watch || call.isStateless) return done()
  const { watch } = route
  const options = readOptionsOf(call.query)
  const reading = readNow(route, watch, call)
  if (isPastIndex(reading, options)) reply.sendEncoded(reading.reply)
  else readLater(route, watch, call, options, reading).then((later) => reply.sendEncoded(later.reply), done)
}

function isPastIndex({ index }: Reading, options: ReadOptions): boolean {
  return options.index === 0 || index > options.index
}

async function readLater(
  route: Route,
  watch: Watch,
  call: OpenRequest,
  options: ReadOptions,
  reading: Reading,
): Promise<Reading> {
  const query = new BlockingQuery(watch, call, options.waitMs)
  try {
    for (;;) {
      const reason = await query.sleep(reading.foundNothing)
      if (reason === 'hung up') return reading
      // The token may have lost its rights in the meantime.
      reidentify(call)
      authorise(route, call)
      reading = readNow(route, watch, call)
      if (reason === 'over' || isPastIndex(reading, options)) return reading
    }
  } finally {
    query.release()
  }
}
