// The library runs its servers in one worker thread, which has globals of its own. So nothing that a test does to its
// own, such as faking the timers or the date, reaches a server or the packages beneath it.
import { once } from 'node:events'
import { fileURLToPath } from 'node:url'
import { types } from 'node:util'
import { serialize } from 'node:v8'
import threads, { MessageChannel, SHARE_ENV, Worker, type MessagePort } from 'node:worker_threads'
import { packageFile } from '../runtime/package-files.ts'
import { temporaryFolder } from '../runtime/temporary-folder.ts'
import type { MockOptions } from '../world/options.ts'
import type { ExploreRequest } from './explore-worker.ts'
import type { Command, Reply, Started, StartRequest } from './worker.ts'

/** Set by the build. A thread cannot load the TypeScript sources. */
declare const WORKER_FILE: string | undefined

export interface Launched extends Started {
  close(): Promise<void>
  /** For a connection that has failed. Rejects with the cause if the server's thread has died. */
  checkAlive?(): Promise<void>
}

interface Thread {
  worker: Worker
  /** Resolves to the cause, once the thread has ended. */
  death: Promise<Error>
}

/** A line to one piece of work in the thread. It keeps the process alive until the thread closes it. */
export interface Channel {
  port: MessagePort
  /** For a port that has closed too early. */
  causeOfDeath(): Promise<Error>
}

export const HAS_THREAD = typeof WORKER_FILE !== 'undefined'

export async function launch(options: MockOptions): Promise<Launched> {
  if (!HAS_THREAD) return (await import('../http/server.ts')).startServer(options)
  const copy = copyOf(options)
  // The worker would make this folder by itself, but could not remove it when the caller exits.
  const folder = copy.tls === true || (copy.mtls && !copy.tls) ? temporaryFolder('tls') : undefined
  return startedBehind(handOver({ options: { ...copy, tls: folder?.path ?? copy.tls } }), () => folder?.remove())
}

export function handOver(request: Omit<StartRequest, 'port'> | Omit<ExploreRequest, 'port'>): Channel {
  const { worker, death } = sharedThread(packageFile(WORKER_FILE ?? ''))
  const { port1: ours, port2: port } = new MessageChannel()
  worker.postMessage({ ...request, port }, [port])
  function causeOfDeath(): Promise<Error> {
    // A dying thread closes its ports before it tells why, and the process must stay to hear that.
    worker.ref()
    return death
  }
  return { port: ours, causeOfDeath }
}

/** Throws for an option that cannot go to another thread, such as a function. */
export function copyOf<Options extends MockOptions>(options: Options): Options {
  const entries = Object.entries(options).map(([name, value]: [string, unknown]) => {
    try {
      // A copy of a URL is an empty object.
      if (value instanceof URL) return [name, fileURLToPath(value)]
      serialize(value)
      return [name, value]
    } catch (cause) {
      throw new TypeError(`${name}: expected plain data, such as JSON holds: ${(cause as Error).message}`, { cause })
    }
  })
  return Object.fromEntries(entries) as Options
}

/** Jest loads this module anew for each test file, but Node's own only once. So one of those keeps the thread. */
function sharedThread(file: string): Thread {
  const kept = threads as unknown as Record<symbol, Thread | undefined>
  const key = Symbol.for(file)
  const earlier = kept[key]
  if (earlier && earlier.worker.threadId !== -1) return earlier
  // Flags that were meant for the caller's program, such as --input-type, may not fit the thread's.
  const worker = new Worker(file, { execArgv: [], env: SHARE_ENV })
  const death = new Promise<Error>((resolve) => {
    let failure: Error | undefined
    worker.on('error', (cause) => (failure = new Error(`the emulator's thread failed: ${cause.message}`, { cause })))
    worker.on('exit', (code) => resolve(failure ?? new Error(`the emulator's thread exited with the code ${code}`)))
  })
  worker.unref()
  return (kept[key] = { worker, death })
}

async function startedBehind({ port, causeOfDeath }: Channel, cleanUp: () => void): Promise<Launched> {
  let hasStopped = false
  let isDeathTold = false
  const waiting: ((reply: Reply) => void)[] = []
  port.on('message', (reply: Reply) => {
    hasStopped ||= reply === 'stopped'
    waiting.shift()?.(reply)
  })
  const ended = once(port, 'close').then(() => {
    cleanUp()
    return hasStopped ? undefined : causeOfDeath()
  })
  async function nextReply(): Promise<Reply | undefined> {
    const next = await Promise.race([new Promise<Reply>((resolve) => waiting.push(resolve)), ended])
    // Under Jest the cause may come from another test file's realm, where `instanceof` fails.
    if (!types.isNativeError(next)) return next
    isDeathTold = true
    throw next
  }
  const send = (command: Command): void => port.postMessage(command)

  const reply = (await nextReply()) as Exclude<Reply, string>
  if ('error' in reply) {
    await ended
    throw Object.assign(new Error(reply.error.message), reply.error)
  }
  return {
    ...reply,
    async close() {
      send('stop')
      const cause = await ended
      if (cause && !isDeathTold) throw cause
    },
    async checkAlive() {
      send('ping')
      await nextReply()
    },
  }
}
