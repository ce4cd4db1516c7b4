/// <reference lib="esnext.disposable" preserve="true" />
import type { TlsEnv } from './domain/tls.ts'
import type { ExploreOptions as OptionsOfExplore } from './explore/options.ts'
import type { Finding, FindingKind, Report } from './explore/report.ts'
import { lazily } from './lang/lazily.ts'
import { controlsOf, type Controls } from './sdk/controls.ts'
import type { TrialEnv } from './sdk/env.ts'
import { exploreFunction, type ToolFunction } from './sdk/explore.ts'
import { finalProblems } from './sdk/final-problems.ts'
import { launch } from './sdk/launch.ts'
import type { Inferred, Scenario } from './sdk/scenario.ts'
import type { ClientTls } from './sdk/tls.ts'
import { openTransport, type Transport } from './sdk/transport.ts'
import { withRootToken, type MockOptions as Options } from './world/options.ts'

export { MockError } from './sdk/transport.ts'
export type * from './sdk/types.ts'
export type { ClientTls, Controls, Finding, FindingKind, Report, Scenario, TlsEnv, ToolFunction, TrialEnv }

export interface MockOptions extends Omit<Options, 'scenario'> {
  /** The starting world: the path or URL of a YAML or JSON file, or its content. */
  scenario?: string | URL | Inferred<Scenario>
}

export interface ExploreOptions extends Omit<OptionsOfExplore, 'scenario'>, Pick<MockOptions, 'scenario'> {}

export interface Mock extends Controls, AsyncDisposable {
  /** What a client in Node needs to connect: `https.get(url, nomad.tls)`. Empty without TLS. */
  readonly tls: ClientTls
  /** Closes every connection, and stops the emulator if `startMock` started it. `await using` calls it. */
  close(): Promise<void>
}

/** Starts an emulator in this process, on a free port. With `acl`, `token` is a management token. */
export function startMock(options: MockOptions & { acl: true }): Promise<Mock & { token: string }>
export function startMock(options?: MockOptions): Promise<Mock>
export async function startMock(options: MockOptions = {}): Promise<Mock> {
  const settled = withRootToken(options)
  const server = await launch(settled)
  const transport = openTransport(server.address, settled.rootToken, server.tlsEnv, server.checkAlive)
  const judgeAndClose = lazily(async () => {
    const problems = await finalProblems(controlsOf(transport)).finally(server.close)
    if (problems) throw new Error(problems)
  })
  return mockOf(transport, settled.failOnProblems ? judgeAndClose : server.close)
}

/** The same controls for an emulator that runs elsewhere, as in a container. `env` names the files for HTTPS. */
export function connectMock(address: string, token?: string, env: TlsEnv = process.env): Mock {
  return mockOf(openTransport(address, token, env))
}

/** Runs `tool` once for each way in which it can be let down. Rejects if it fails even with no fault. */
export function explore(options: ExploreOptions, tool: ToolFunction): Promise<Report> {
  return exploreFunction(options, tool)
}

function mockOf(transport: Transport, stopServer?: () => Promise<void>): Mock {
  async function close(): Promise<void> {
    try {
      await stopServer?.()
    } finally {
      transport.close()
    }
  }
  return { ...controlsOf(transport), tls: transport.tls, close, [Symbol.asyncDispose]: close }
}
