// The thread in which the library's servers run. launch.ts is the other end.
import { once } from 'node:events'
import { parentPort, type MessagePort } from 'node:worker_threads'
import type { Server } from '../http/server.ts'
import { logWritten } from '../runtime/log.ts'
import type { MockOptions } from '../world/options.ts'

export interface StartRequest {
  options: MockOptions
  /** Carries the reply. A message on it stops the server, and it is closed once that is done. */
  port: MessagePort
}

export type Launched = Omit<Server, 'regions'>

export type StartReply = Omit<Launched, 'close'> | { error: Pick<Error, 'message' | 'stack'> }

async function serve({ options, port }: StartRequest): Promise<void> {
  const reply = (message: StartReply): void => port.postMessage(message)
  try {
    // Loaded here, so that a broken installation, such as SQLite's missing binding, fails the start and not the thread.
    const { startServer } = await import('../http/server.ts')
    const { regions: _staysHere, close, ...server } = await startServer(options)
    reply(server)
    await once(port, 'message')
    await close()
    await logWritten()
  } catch (error) {
    const { message, stack } = error as Error
    reply({ error: { ...(error as object), message, stack } })
  } finally {
    port.close()
  }
}

parentPort?.on('message', (request: StartRequest) => void serve(request))
