// The library's `explore`. The trials are played in the servers' thread, which asks this one for each run of the tool.
import type { ExploreOptions } from '../explore/options.ts'
import type { Report } from '../explore/report.ts'
import type { Tool } from '../explore/tool.ts'
import { temporaryFolder } from '../runtime/temporary-folder.ts'
import { trialEnv, type TrialEnv } from './env.ts'
import type { ExploreMessage, RunRequest } from './explore-worker.ts'
import { copyOf, handOver, HAS_THREAD, type Channel } from './launch.ts'

/** Fails by rejecting. `signal` is aborted when the run has taken too long, or is over. */
export type ToolFunction = (env: TrialEnv, run: { signal: AbortSignal }) => unknown

export async function exploreFunction(options: ExploreOptions, toolFunction: ToolFunction): Promise<Report> {
  if (typeof toolFunction !== 'function') throw new TypeError('explore needs options, and then the function to explore')
  const tool = functionTool(toolFunction)
  const { path: folder, remove } = temporaryFolder('explore')
  try {
    if (HAS_THREAD) return await reportFrom(handOver({ options: copyOf(options), folder }), tool)
    const { explore } = await import('../explore/explore.ts')
    return (await explore(options, tool, { folder })).report
  } finally {
    remove()
  }
}

function reportFrom({ port, causeOfDeath }: Channel, tool: Tool): Promise<Report> {
  async function answer({ environment, port }: RunRequest): Promise<void> {
    const stop = new AbortController()
    port.once('close', () => stop.abort())
    port.postMessage(await tool.run(environment, stop.signal))
  }
  return new Promise((resolve, reject) => {
    const onDeath = (): void => void causeOfDeath().then(reject)
    port.once('close', onDeath).on('message', (message: ExploreMessage) => {
      if ('environment' in message) return void answer(message)
      port.off('close', onDeath)
      if ('report' in message) resolve(message.report)
      else reject(Object.assign(new Error(message.error.message), message.error))
    })
  })
}

function functionTool(toolFunction: ToolFunction): Tool {
  return {
    isProcess: false,
    async run(environment, signal) {
      const run = new AbortController()
      const stopped = new Promise((resolve) => signal.addEventListener('abort', resolve))
      try {
        await Promise.race([toolFunction(trialEnv(environment), { signal: run.signal }), stopped])
        return { status: 0, output: '' }
      } catch (error) {
        return { status: 1, output: String(error) }
      } finally {
        run.abort()
      }
    },
  }
}
