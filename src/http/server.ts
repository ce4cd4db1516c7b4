import { once } from 'node:events'
import { createServer, type Server as HttpServer } from 'node:http'
import type { AddressInfo } from 'node:net'
import { HOME_REGION } from '../domain/region.ts'
import type { TlsEnv } from '../domain/tls.ts'
import { InputError } from '../lang/input-error.ts'
import { lazily } from '../lang/lazily.ts'
import { LIMITS } from '../lang/limits.ts'
import { createLog } from '../runtime/log.ts'
import { openWorld } from '../world/life-cycle.ts'
import { checkOptions, type MockOptions } from '../world/options.ts'
import { Regions } from '../world/regions.ts'
import { remotesOf, sortPlugins } from '../world/remote-plugins.ts'
import type { Scenario } from '../world/scenario/load.ts'
import type { Blueprint } from '../world/world.ts'
import { buildApp } from './app.ts'
import { allowedSites } from './middleware/origin.ts'
import type { Interceptor } from './decorators.ts'
import { GoResponse } from './reply/go-response.ts'
import { Outbox } from './reply/outbox.ts'
import { RESOURCES } from './resources.ts'
import type { Https } from './tls/server.ts'

export interface ServerOptions extends MockOptions, Pick<Blueprint, 'wrapDriver' | 'onCsiCall' | 'seedOfIds'> {
  /** Cuts short a start that waits for a real driver. */
  signal?: AbortSignal
  interceptor?: Interceptor
  /** In place of `scenario`, for a caller that starts many servers from one. */
  loadedScenario?: Scenario
}

export interface Server {
  address: string
  tlsEnv?: TlsEnv
  regions: Regions
  /** Cuts off every client, and listens anew: on another port, unless one was given. */
  changeAddress(): Promise<void>
  close(): Promise<void>
}

const LISTEN_PROBLEMS: Record<string, string> = {
  EADDRINUSE: 'the port is in use',
  EACCES: 'permission denied',
  EADDRNOTAVAIL: 'this machine has no such address',
  ENOTFOUND: 'no such host',
}

const IDLE_CONNECTION_MS = 72_000
const HTTP_OPTIONS = {
  maxHeaderSize: LIMITS.settingsBytes,
  keepAliveTimeout: IDLE_CONNECTION_MS,
  ServerResponse: GoResponse,
}
// Room for a thousand watchers that connect at once.
const WAITING_CONNECTIONS = 4096

// Adding the routes to Fastify would be half of an instance's start, so the instances in a process share one app.
const sharedApp = lazily(() => buildApp(RESOURCES))

/** Rejects with an `InputError` when the options, the scenario, a file, a driver or the port will not do. */
export async function startServer({
  wrapDriver,
  onCsiCall,
  seedOfIds,
  signal,
  interceptor,
  loadedScenario,
  ...unchecked
}: ServerOptions = {}): Promise<Server> {
  const options = checkOptions(unchecked)
  const { acl = false, rootToken, nodes, lag, lockstep, detectProfiles, quirks = {}, seed } = options
  const app = await sharedApp()
  const { methodsServedAt } = app
  const log = createLog(options.logLevel ?? 'silent')
  const onError = (error: unknown): void => log.error({ err: error }, 'background work failed')

  const scenario = options.scenario === undefined ? loadedScenario : await loadScenario(options.scenario, seed)
  const { profiles: plugins, remote } = sortPlugins(options, scenario)
  const stop = new AbortController()
  signal?.addEventListener('abort', () => stop.abort())
  const remotes = remotesOf(remote, stop.signal, log)
  const https = await httpsFor(options)
  const start = { acl, rootToken, nodes, lag, lockstep, plugins, remotes, detectProfiles, quirks, seed, scenario }
  const blueprint = { ...start, tls: https?.agent, methodsServedAt, wrapDriver, onCsiCall, seedOfIds, onError }

  const server = https?.server ?? createServer(HTTP_OPTIONS)
  const outbox = new Outbox(onError)
  let regions: Regions | undefined
  const close = lazily(async () => {
    const closed = once(server.close(), 'close')
    stop.abort()
    await regions?.close()
    outbox.flush()
    server.closeAllConnections()
    https?.close()
    await closed
  })

  try {
    regions = new Regions(await openWorld(HOME_REGION, blueprint, { file: options.db }))
    server.on('request', app.listener({ regions, log, outbox, interceptor, ...allowedSites(options) }))
    const { host, port } = await listen(server, options)
    server.on('error', onError)
    const origin = `${https ? 'https' : 'http'}://${host.includes(':') ? `[${host}]` : host}`
    const changeAddress = async (): Promise<void> => {
      server.close().closeAllConnections()
      started.address = `${origin}:${(await listen(server, options)).port}`
    }
    const started = { address: `${origin}:${port}`, tlsEnv: https?.envFor(host), regions, changeAddress, close }
    return started
  } catch (error) {
    await close()
    throw error
  }
}

async function httpsFor({ tls, mtls = false }: MockOptions): Promise<Https | undefined> {
  if (!tls && !mtls) return undefined
  const { createHttps } = await import('./tls/server.ts')
  return createHttps(typeof tls === 'string' ? tls : undefined, mtls, HTTP_OPTIONS)
}

/** The YAML parser is loaded only when there is a scenario. */
async function loadScenario(given: string | object, seed: number | undefined): Promise<Scenario> {
  return (await import('../world/scenario/load.ts')).loadScenario(given, seed)
}

/** Gives a host that a client on this machine can use, even when the server listens on all of them. */
async function listen(
  server: HttpServer,
  { host = '127.0.0.1', port = 0 }: MockOptions,
): Promise<{ host: string; port: number }> {
  try {
    await once(server.listen({ host, port, backlog: WAITING_CONNECTIONS }), 'listening')
  } catch (error) {
    const { code = '', message } = error as NodeJS.ErrnoException
    throw new InputError(`cannot listen on ${host}:${port}: ${LISTEN_PROBLEMS[code] ?? message}`)
  }
  const bound = server.address() as AddressInfo
  return { host: ['0.0.0.0', '::'].includes(bound.address) ? '127.0.0.1' : bound.address, port: bound.port }
}
