import { isIPv6 } from 'node:net'
import type { ServedAt } from '../../wire/served-at.ts'
import type { RequestContext } from '../route.ts'

const HOST_AND_PORT = /^([\w.-]+|\[[\da-f:.]+\])(?::(\d{1,5}))?$/i

/** Behind a container's mapped port only the client knows the address, so `Host` counts before the socket's own. */
export function servedAt({ headers, response }: Pick<RequestContext, 'headers' | 'response'>): ServedAt {
  const { socket } = response.req
  const isTls = 'encrypted' in socket
  const [, host, port = isTls ? 443 : 80] = HOST_AND_PORT.exec(headers.host ?? '') ?? []
  if (host) return { host, port: Number(port), isTls }
  const { localAddress = '', localPort = 0 } = socket
  return { host: isIPv6(localAddress) ? `[${localAddress}]` : localAddress, port: localPort, isTls }
}
