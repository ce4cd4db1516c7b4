// The last steps of a reply.
import type { onSendHookHandler } from 'fastify'

export const dateByClock: onSendHookHandler = ({ call }, reply, _payload, done) => {
  const { clock } = call.cluster
  if (!clock.isReal) reply.raw.setHeader('Date', new Date(clock.now()).toUTCString())
  done()
}

export const deliver: onSendHookHandler = ({ call, raw: request }, reply, _payload, done) => {
  const { raw } = reply
  const { status, headers, body, prepared, stream } = reply.encoded
  // In HTTP/1.1 it goes without saying that a connection stays open, and Nomad does not say it.
  if (raw.shouldKeepAlive && request.httpVersionMinor === 1) raw.removeHeader('Connection')

  if (stream) {
    reply.hijack().raw.writeHead(status, headers)
    return stream()
  }
  call.instance.outbox.add(raw, () => {
    // The fast path. Measured on a cached read, Fastify's own writing of headers and body adds over a third.
    if (prepared) return void raw.writeHead(status, prepared.head).end(prepared.body, 'latin1')
    reply.headers(headers)
    done(null, body)
  })
}
