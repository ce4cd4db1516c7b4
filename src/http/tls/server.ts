// HTTPS, as a Nomad agent with `tls { http = true }` serves it.
import { readFileSync } from 'node:fs'
import type { IncomingMessage, Server as HttpServer, ServerOptions as HttpOptions } from 'node:http'
import { createServer, type Server } from 'node:https'
import type { Socket } from 'node:net'
import { checkServerIdentity } from 'node:tls'
import type { AgentTls, TlsEnv } from '../../domain/tls.ts'
import { InputError } from '../../lang/input-error.ts'
import { temporaryFolder } from '../../runtime/temporary-folder.ts'
import type { GoResponse } from '../reply/go-response.ts'
import { prepareFolder, readCertificate, type TlsFiles } from './folder.ts'

const PLAIN_REQUEST = /^(GET \/|HEAD |POST |PUT \/|OPTIO)/
const PLAIN_REPLY = 'HTTP/1.0 400 Bad Request\r\n\r\nClient sent an HTTP request to an HTTPS server.\n'

type ServerOptions = HttpOptions<typeof IncomingMessage, typeof GoResponse>

export interface Https {
  server: HttpServer
  agent: AgentTls
  /** The variables with which a client reaches the server at this host. */
  envFor(host: string): TlsEnv
  /** Ends every connection, and removes a temporary folder. */
  close(): void
}

/** Without a folder, it makes a temporary one. Rejects with an `InputError` that names a file. */
export async function createHttps(
  folder: string | undefined,
  isMutual: boolean,
  options: ServerOptions,
): Promise<Https> {
  const used = folder === undefined ? temporaryFolder('tls') : { path: folder, remove() {} }
  const files = await prepareFolder(used.path, isMutual)
  const server = serverOf(files, isMutual, options)
  const sockets = answerPlainHttp(server)
  return {
    server,
    agent: { caFile: files.ca.certificate, certFile: files.server.certificate, keyFile: files.server.key, isMutual },
    envFor: (host) => ({
      NOMAD_CACERT: files.ca.certificate,
      NOMAD_TLS_SERVER_NAME: nameToExpect(files.server.certificate, host),
      ...(isMutual && { NOMAD_CLIENT_CERT: files.cli.certificate, NOMAD_CLIENT_KEY: files.cli.key }),
    }),
    close() {
      for (const socket of sockets) socket.destroy()
      used.remove()
    },
  }
}

function serverOf({ ca, server }: TlsFiles, isMutual: boolean, options: ServerOptions): Server {
  const clients = isMutual && { ca: readFileSync(ca.certificate), requestCert: true }
  try {
    const [cert, key] = [readFileSync(server.certificate), readFileSync(server.key)]
    return createServer({ ...options, ...clients, cert, key, ALPNProtocols: [] })
  } catch (error) {
    throw new InputError(`cannot use ${server.certificate} for TLS: ${(error as Error).message}`)
  }
}

/** Looks at each connection's first bytes before TLS does. Gives the open connections, those in a handshake too. */
function answerPlainHttp(server: Server): ReadonlySet<Socket> {
  const sockets = new Set<Socket>()
  const listeners = server.listeners('connection')
  server.removeAllListeners('connection').on('connection', (socket: Socket) => {
    sockets.add(socket)
    socket.on('error', () => socket.destroy()).once('close', () => sockets.delete(socket))
    socket.once('readable', () => {
      const start = socket.read() as Buffer | null
      if (!start || PLAIN_REQUEST.test(start.toString('latin1', 0, 5))) return void socket.resume().end(PLAIN_REPLY)
      socket.unshift(start)
      for (const listener of listeners) listener.call(server, socket)
    })
  })
  return sockets
}

/** Empty where the certificate is good for the host itself. */
function nameToExpect(file: string, host: string): string {
  const certificate = readCertificate(file)
  if (!checkServerIdentity(host, certificate.toLegacyObject())) return ''
  return /DNS:([^,]+)/.exec(certificate.subjectAltName ?? '')?.[1] ?? ''
}
