import { ServerResponse, type OutgoingHttpHeader, type OutgoingHttpHeaders } from 'node:http'

type Head = OutgoingHttpHeaders | OutgoingHttpHeader[]

/** Fastify lowers the names of headers. Go writes `X-Nomad-Index`, and scripts look for just that. */
export class GoResponse extends ServerResponse {
  override writeHead(status: number, message?: string | Head, head?: Head): this {
    if (typeof message === 'string') return super.writeHead(status, message, head)
    if (!message || Array.isArray(message)) return super.writeHead(status, message)
    const capitalised: OutgoingHttpHeaders = {}
    for (const name in message)
      capitalised[name.replace(/(?<=^|-)[a-z]/g, (first) => first.toUpperCase())] = message[name]
    return super.writeHead(status, capitalised)
  }
}
