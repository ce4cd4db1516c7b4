// The thread in which the library's servers run. launch.ts is the other end.
import { parentPort, type MessagePort } from 'node:worker_threads'
import type { Server } from '../http/server.ts'
import { logWritten } from '../runtime/log.ts'
import type { MockOptions } from '../world/options.ts'
import { exploreFor, type ExploreRequest } from './explore-worker.ts'

export interface StartRequest {
  options: MockOptions
  /** Carries commands and replies, and is closed once the server has stopped. */
  port: MessagePort
}

export type Started = Pick<Server, 'address' | 'tlsEnv'>

export type Command = 'ping' | 'stop'

/** The first tells how the start went. A port that closes without `stopped` has lost its thread. */
export type Reply = Started | { error: Pick<Error, 'message' | 'stack'> } | 'pong' | 'stopped'

async function serve({ options, port }: StartRequest): Promise<void> {
  const reply = (message: Reply): void => port.postMessage(message)
  try {
    // Loaded here, so that a broken installation, such as SQLite's missing binding, fails the start and not the thread.
    const { startServer } = await import('../http/server.ts')
    const { address, tlsEnv, close } = await startServer(options)
    reply({ address, tlsEnv })
    await new Promise<void>((resolve) => {
      port.on('message', (command: Command) => (command === 'ping' ? reply('pong') : resolve()))
    })
    await close()
    await logWritten()
  } catch (error) {
    const { message, stack } = error as Error
    reply({ error: { ...(error as object), message, stack } })
  } finally {
    reply('stopped')
    port.close()
  }
}

parentPort?.on('message', (request: StartRequest | ExploreRequest) => {
  void ('folder' in request ? exploreFor(request) : serve(request))
})
