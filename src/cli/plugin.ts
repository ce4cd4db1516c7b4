// `nomad-csi-mock plugin`: the simulated plugin, served over gRPC.
import { hostname } from 'node:os'
import { dirname, join } from 'node:path'
import type { Task } from '../domain/jobs/job.ts'
import { simulationOptions } from '../domain/jobs/simulation.ts'
import { pluginOptionsShape, type PluginOptions } from '../domain/plugins/options.ts'
import { socketPath } from '../domain/plugins/socket.ts'
import { answersOf } from '../driver/grpc/served-plugin.ts'
import { serveCsi } from '../driver/grpc/server.ts'
import { simulatedDriver } from '../driver/simulated/driver.ts'
import { InputError } from '../lang/input-error.ts'
import { check, ShapeError } from '../lang/shape/check.ts'
import { Clock } from '../runtime/clock.ts'
import { openPluginStorage } from '../store/plugin-storage.ts'
import { PLUGIN_FLAGS, readFlags } from './flags.ts'
import { nextStopSignal } from './signals.ts'

export async function run(args: string[], env: NodeJS.ProcessEnv): Promise<number> {
  const stopped = nextStopSignal()
  const flags = readFlags(args, PLUGIN_FLAGS)
  const address = flags.get('endpoint')?.[0] ?? env.CSI_ENDPOINT
  if (!address) throw new InputError('the plugin needs a socket: give --endpoint unix://SOCKET, or set CSI_ENDPOINT')
  const socket = blaming(flags.has('endpoint') ? '--endpoint' : 'CSI_ENDPOINT', () => socketPath(address))
  const options = optionsOf(flags.get('profile')?.[0], env)
  const node = env.CSI_NODE || hostname()

  const storage = openPluginStorage(flags.get('db')?.[0])
  try {
    const driver = simulatedDriver(storage, new Clock())
    const endpoint = { plugin: 'sim', id: `${node}/${socket}` }
    const fingerprint = await storage.inTransaction(() => driver.launch(endpoint, { ...options, node }))
    const answer = answersOf({ driver, endpoint, options, fingerprint, localPath: pathMapping(socket, env) })
    const stop = await serveCsi(socket, (rpc, request) => storage.inTransaction(() => answer(rpc, request)))
    console.log(`${fingerprint.provider} listens on unix://${socket}`)
    await stopped
    stop()
    return 0
  } finally {
    storage.close()
  }
}

function optionsOf(profile: string | undefined, { CSI_SIM = '' }: NodeJS.ProcessEnv): PluginOptions {
  return {
    ...blaming('CSI_SIM', () => simulationOptions({ Env: { CSI_SIM } } as unknown as Task)),
    ...blaming('--profile', () => check(pluginOptionsShape, profile === undefined ? {} : { profile }) as PluginOptions),
  }
}

function blaming<T>(source: string, read: () => T): T {
  try {
    return read()
  } catch (error) {
    if (!(error instanceof InputError)) throw error
    const isFlag = source.startsWith('--') && error instanceof ShapeError
    throw new InputError(`${source}: ${isFlag ? error.problem : error.message}`)
  }
}

/**
 * Nomad names paths as a plugin's container would see them. A `raw_exec` task has none, and finds them on the node,
 * in `csi/TYPE/ID`, beside its socket's `csi/plugins/ALLOCATION`. `CSI_DIR` gives `TYPE/ID`.
 */
function pathMapping(socket: string, { CSI_DIR }: NodeJS.ProcessEnv): (path: string) => string {
  if (!CSI_DIR) return (path) => path
  const onNode = join(dirname(socket), '../..', CSI_DIR)
  return (path) => path.replace(/^\/local\/csi(?=\/)/, () => onNode)
}
