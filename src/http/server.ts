import { once } from 'node:events'
import { createServer } from 'node:http'
import type { AddressInfo } from 'node:net'
import { HOME_REGION } from '../domain/region.ts'
import { InputError } from '../lang/input-error.ts'
import { lazily } from '../lang/lazily.ts'
import { LIMITS } from '../lang/limits.ts'
import { createLog } from '../runtime/log.ts'
import { openWorld } from '../world/life-cycle.ts'
import { checkOptions, type MockOptions } from '../world/options.ts'
import { Regions } from '../world/regions.ts'
import type { Scenario } from '../world/scenario/load.ts'
import type { Blueprint } from '../world/world.ts'
import { buildApp } from './app.ts'
import { GoResponse } from './reply/go-response.ts'
import { Outbox } from './reply/outbox.ts'
import { RESOURCES } from './resources.ts'

export type ServerOptions = MockOptions & Pick<Blueprint, 'wrapDriver' | 'onCsiCall'>

export interface Server {
  address: string
  regions: Regions
  close(): Promise<void>
}

const LISTEN_PROBLEMS: Record<string, string> = {
  EADDRINUSE: 'the port is in use',
  EACCES: 'permission denied',
  EADDRNOTAVAIL: 'this machine has no such address',
  ENOTFOUND: 'no such host',
}

const IDLE_CONNECTION_MS = 72_000
// Room for a thousand watchers that connect at once.
const WAITING_CONNECTIONS = 4096

// Adding the routes to Fastify would be half of an instance's start, so the instances in a process share one app.
const sharedApp = lazily(() => buildApp(RESOURCES))

/** Rejects with an `InputError` when the options, the scenario, the database or the port will not do. */
export async function startServer({ wrapDriver, onCsiCall, ...unchecked }: ServerOptions = {}): Promise<Server> {
  const options = checkOptions(unchecked)
  const { host = '127.0.0.1', port = 0, acl = false, rootToken, nodes, lag, quirks = {}, seed, cors = [] } = options
  const app = await sharedApp()
  const { methodsServedAt } = app
  const log = await createLog(options.logLevel ?? 'silent')
  const onError = (error: unknown): void => log.error({ err: error }, 'background work failed')

  const scenario = options.scenario === undefined ? undefined : await loadScenario(options.scenario)
  const { plugins, detectProfiles } = options
  const start = { acl, rootToken, nodes, lag, plugins, detectProfiles, quirks, seed, scenario }
  const blueprint = { ...start, wrapDriver, onCsiCall, onError }
  const regions = new Regions(await openWorld(HOME_REGION, { ...blueprint, methodsServedAt }, { file: options.db }))
  const outbox = new Outbox(onError)
  const server = createServer(
    { maxHeaderSize: LIMITS.headBytes, keepAliveTimeout: IDLE_CONNECTION_MS, ServerResponse: GoResponse },
    app.listener({ regions, log, outbox, cors }),
  )

  try {
    await once(server.listen({ host, port, backlog: WAITING_CONNECTIONS }), 'listening')
  } catch (error) {
    await regions.close()
    const { code = '', message } = error as NodeJS.ErrnoException
    throw new InputError(`cannot listen on ${host}:${port}: ${LISTEN_PROBLEMS[code] ?? message}`)
  }
  server.on('error', onError)

  const close = lazily(async () => {
    const closed = once(server.close(), 'close')
    await regions.close()
    outbox.flush()
    server.closeAllConnections()
    await closed
  })
  return { address: addressOf(server.address() as AddressInfo), regions, close }
}

/** The YAML parser is loaded only when there is a scenario. */
async function loadScenario(given: string | object): Promise<Scenario> {
  return (await import('../world/scenario/load.ts')).loadScenario(given)
}

/** An address that a client on this machine can use, even when the server listens on all of them. */
function addressOf({ address, port }: AddressInfo): string {
  const host = address === '0.0.0.0' || address === '::' ? '127.0.0.1' : address
  return `http://${host.includes(':') ? `[${host}]` : host}:${port}`
}
