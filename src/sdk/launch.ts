// The library runs its servers in one worker thread, which has globals of its own. So nothing that a test does to its
// own, such as faking the timers or the date, reaches a server or the packages beneath it.
import { once } from 'node:events'
import { fileURLToPath } from 'node:url'
import threads, { MessageChannel, SHARE_ENV, Worker, type MessagePort } from 'node:worker_threads'
import { packageFile } from '../runtime/package-files.ts'
import type { MockOptions } from '../world/options.ts'
import type { Launched, StartReply, StartRequest } from './worker.ts'

/** Set by the build. A thread cannot load the TypeScript sources. */
declare const WORKER_FILE: string | undefined

/** Options that cannot be copied to another thread, such as a function, keep the server in the caller's. */
export async function launch(options: MockOptions): Promise<Launched> {
  const port = typeof WORKER_FILE === 'undefined' ? undefined : handOver(options, packageFile(WORKER_FILE))
  return port ? startedBehind(port) : (await import('../http/server.ts')).startServer(options)
}

/** Each server has a channel of its own, which keeps the process alive for as long as the server runs. */
function handOver({ scenario, ...rest }: MockOptions, file: string): MessagePort | undefined {
  // A copy of a URL is an empty object.
  if (scenario instanceof URL && scenario.protocol !== 'file:') return undefined
  const options = { ...rest, scenario: scenario instanceof URL ? fileURLToPath(scenario) : scenario }
  const worker = sharedWorker(file)
  const { port1: ours, port2: port } = new MessageChannel()
  try {
    worker.postMessage({ options, port } satisfies StartRequest, [port])
    return ours
  } catch {
    ours.close()
    return undefined
  }
}

/** Jest loads this module anew for each test file, but Node's own only once. So one of those keeps the thread. */
function sharedWorker(file: string): Worker {
  const kept = threads as unknown as Record<symbol, Worker | undefined>
  const key = Symbol.for(file)
  const earlier = kept[key]
  if (earlier && earlier.threadId !== -1) return earlier
  // Flags that were meant for the caller's program, such as --input-type, may not fit the thread's.
  const worker = new Worker(file, { execArgv: [], env: SHARE_ENV })
  worker.unref()
  return (kept[key] = worker)
}

async function startedBehind(port: MessagePort): Promise<Launched> {
  const closed = once(port, 'close')
  const reply = await new Promise<StartReply>((resolve) => port.on('message', resolve))
  if ('error' in reply) throw Object.assign(new Error(reply.error.message), reply.error)
  return {
    ...reply,
    async close() {
      port.postMessage('close')
      await closed
    },
  }
}
