// An exploration in the servers' thread, whose tool runs in the caller's. explore.ts is the other end.
import { MessageChannel, type MessagePort } from 'node:worker_threads'
import type { ExploreOptions } from '../explore/options.ts'
import type { Report } from '../explore/report.ts'
import type { RunEnvironment, Exit, Tool } from '../explore/tool.ts'

export interface ExploreRequest {
  options: ExploreOptions
  folder: string
  port: MessagePort
}

export interface RunRequest {
  environment: RunEnvironment
  /** Takes the run's `Exit`, and is closed when the run is to stop. */
  port: MessagePort
}

export type ExploreMessage = RunRequest | { report: Report } | { error: Pick<Error, 'message' | 'stack'> }

export async function exploreFor({ options, folder, port }: ExploreRequest): Promise<void> {
  const send = (message: ExploreMessage): void => port.postMessage(message, 'port' in message ? [message.port] : [])
  const tool: Tool = {
    isProcess: false,
    run(environment, signal) {
      const { port1: ours, port2: theirs } = new MessageChannel()
      send({ environment, port: theirs })
      return new Promise<Exit>((resolve) => {
        ours.once('message', resolve)
        signal.addEventListener('abort', () => resolve({ status: 1, output: '' }))
      }).finally(() => ours.close())
    },
  }
  try {
    const { explore } = await import('../explore/explore.ts')
    send({ report: (await explore(options, tool, { folder })).report })
  } catch (error) {
    const { message, stack } = error as Error
    send({ error: { message, stack } })
  } finally {
    port.close()
  }
}
