// The servers that trials are played on. Each is reset for its next trial, which is far quicker than starting another.
import { join } from 'node:path'
import { Secrets } from '../domain/secrets.ts'
import type { Driver } from '../driver/driver.ts'
import { Redaction } from '../driver/grpc/redaction.ts'
import { startServer, type Server, type ServerOptions } from '../http/server.ts'
import { InputError } from '../lang/input-error.ts'
import { resetWorld } from '../world/life-cycle.ts'
import { withRootToken, type MockOptions } from '../world/options.ts'
import { sortPlugins } from '../world/remote-plugins.ts'
import { loadScenario } from '../world/scenario/load.ts'
import type { RunInterceptor } from './interceptor.ts'
import { secretsIn } from './requests.ts'

export interface TrialServer {
  readonly server: Server
  /** Set while the tool runs. What a reset or the settling does is no step of the tool's. */
  interceptor?: RunInterceptor
}

export class ServerPool {
  readonly #options: ServerOptions
  readonly #redaction = new Redaction()
  readonly #servers: Server[] = []
  readonly #idle: TrialServer[] = []

  /** The scenario is read once, and certificates are made once, in `folder`. */
  static async of(given: MockOptions, jobs: number, folder: string): Promise<ServerPool> {
    const { scenario: source, tls, lag, ...options } = withRootToken(given)
    const scenario = source === undefined ? undefined : await loadScenario(source, given.seed)
    const { remote } = sortPlugins(given, scenario)
    const notDisposable = remote.find(({ disposable }) => !disposable)
    if (notDisposable) {
      throw new InputError(
        `plugin ${notDisposable.id} is a real driver, whose disks explore would make and delete in every trial. ` +
          'If they hold nothing of value, name its sockets in a scenario, with "disposable: true"',
      )
    }
    if (remote.length > 0 && jobs > 1) throw new InputError('trials cannot share a real driver: leave out --jobs')
    return new ServerPool({
      ...options,
      loadedScenario: scenario,
      tls: typeof tls !== 'string' && (tls || given.mtls) ? join(folder, 'tls') : tls,
      lockstep: true,
      lag: lag ?? (given.lockstep || scenario?.clock?.lag !== undefined ? undefined : '0s'),
      // With other IDs the scheduler would choose other nodes, and the tool would find things in another order.
      seedOfIds: 0,
    })
  }

  private constructor(options: ServerOptions) {
    this.#options = options
  }

  /** Gives `work` a server with a fresh world, at an address that no earlier trial knows. */
  async use<T>(work: (trialServer: TrialServer) => Promise<T>): Promise<T> {
    const trialServer = this.#idle.pop() ?? (await this.#start())
    const { regions, changeAddress } = trialServer.server
    try {
      await changeAddress()
      for (const name of regions.names()) if (regions.find(name) !== regions.home) await regions.remove(name)
      regions.home.checkpoints.clear()
      await resetWorld(regions.home)
      return await work(trialServer)
    } finally {
      trialServer.interceptor = undefined
      this.#idle.push(trialServer)
    }
  }

  /** Hides the tokens, and the secrets of volumes and variables that any trial has seen. */
  redact(text: string): string {
    return this.#redaction.apply(this.#servers.reduce((rest, { regions }) => regions.tokenSecrets.redact(rest), text))
  }

  /** A disposable real driver is first rid of what the last trial has made. */
  async close(): Promise<void> {
    const closing = this.#servers.map(async (server) => {
      const { driver, operations } = server.regions.home
      try {
        if (driver.prepareReset) await operations.run({ isControl: true }, driver.prepareReset)
      } finally {
        await server.close()
      }
    })
    await Promise.all(closing)
  }

  async #start(): Promise<TrialServer> {
    const redaction = this.#redaction
    const current: Pick<TrialServer, 'interceptor'> = {}
    const server = await startServer({
      ...this.#options,
      wrapDriver: (driver: Driver): Driver => ({
        ...driver,
        call(target, rpc, request) {
          redaction.remember(request)
          return (current.interceptor?.call(driver) ?? driver.call)(target, rpc, request)
        },
      }),
      interceptor: {
        before(call) {
          redaction.rememberValues(secretsIn(call))
          current.interceptor?.before(call)
        },
        after: (...answered) => current.interceptor?.after(...answered),
      },
    })
    this.#servers.push(server)
    const { variables } = server.regions.home.cluster.store
    for (const name of variables.list()) redaction.rememberSecrets(variables.get(name)?.items ?? Secrets.NONE)
    return Object.assign(current, { server })
  }
}
