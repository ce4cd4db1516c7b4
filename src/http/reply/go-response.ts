import { ServerResponse, type OutgoingHttpHeader, type OutgoingHttpHeaders } from 'node:http'

type Head = OutgoingHttpHeaders | OutgoingHttpHeader[]

const capitalise = (name: string): string => name.replace(/(?<=^|-)[a-z]/g, (first) => first.toUpperCase())

const USUAL_NAMES = new Map(
  ['content-type', 'content-length', 'vary', 'x-nomad-index', 'x-nomad-knownleader', 'x-nomad-lastcontact'].map(
    (name) => [name, capitalise(name)],
  ),
)

/** Fastify lowers the names of headers. Go writes `X-Nomad-Index`, and scripts look for just that. */
export class GoResponse extends ServerResponse {
  override writeHead(status: number, message?: string | Head, head?: Head): this {
    if (typeof message === 'string') return super.writeHead(status, message, head)
    if (!message || Array.isArray(message)) return super.writeHead(status, message)
    const capitalised: OutgoingHttpHeaders = {}
    for (const name in message) capitalised[USUAL_NAMES.get(name) ?? capitalise(name)] = message[name]
    return super.writeHead(status, capitalised)
  }
}
