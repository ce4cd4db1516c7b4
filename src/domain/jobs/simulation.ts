// What a task's environment tells the simulated plugin that it starts.
import { InputError } from '../../lang/input-error.ts'
import { parseJson, plainJson } from '../../lang/json/parse.ts'
import { check } from '../../lang/shape/check.ts'
import { anything, record } from '../../lang/shape/shape.ts'
import { interpolate, interpolator, type NodeFacts } from '../nodes/facts.ts'
import {
  pluginOptionFields,
  pluginOptionsShape,
  requireSmallOptions,
  type LaunchOptions,
  type PluginOptions,
} from '../plugins/options.ts'
import { detectProfile } from '../plugins/profiles/detect.ts'
import type { ProfileName } from '../plugins/profiles/index.ts'
import type { Program } from '../plugins/profiles/profile.ts'
import type { Task } from './job.ts'
import type { PluginTask } from './plugins.ts'

/** The options in `CSI_SIM`. Throws an `InputError`, which quotes no value, if they are malformed. */
export function simulationOptions({ Env }: Task): PluginOptions {
  const options = check(record(anything), parse(Env?.CSI_SIM || '{}'))
  requireSmallOptions(options)
  const given = Object.entries(options)
  // A real plugin would pass over options that it does not know.
  const known = given.filter(([key]) => Object.hasOwn(pluginOptionFields, key))
  return check(pluginOptionsShape, Object.fromEntries(known)) as PluginOptions
}

function parse(text: string): unknown {
  try {
    return plainJson(parseJson(text, { whole: true }))
  } catch (error) {
    // The parser's own text would show a character of what may be a secret.
    throw error instanceof InputError ? new InputError('it is not valid JSON') : error
  }
}

/** What the task's copy of a plugin is started with. `CSI_NODE` and the topology may use the node's variables. */
export function launchOptions(task: Task, node: NodeFacts): LaunchOptions {
  const { topology, ...options } = simulationOptions(task)
  const segments = Object.entries(topology ?? {}).map(([key, value]) => [key, interpolate(value, node)] as const)
  return {
    ...options,
    ...(topology && { topology: Object.fromEntries(segments) }),
    node: interpolate(task.Env?.CSI_NODE ?? '', node) || node.Name,
    program: programOf(task),
  }
}

/** The profile that the task names in `CSI_SIM`, or else the one that `--detect-profiles` gives it, if any. */
export function profileOf({ id, task }: PluginTask): ProfileName | undefined {
  const program = programOf(task)
  return simulationOptions(task).profile ?? (program ? detectProfile(id, program) : 'sim')
}

/** A task that has `CSI_SIM` and no image was written for the emulator, and stands for no real driver. */
function programOf({ Config, Env, Templates }: Task): Program | undefined {
  const { image, command, args } = Config ?? {}
  const runs = image ?? (Env?.CSI_SIM ? undefined : command)
  if (typeof runs !== 'string') return undefined
  const withEnv = interpolator((name) => (Env && Object.hasOwn(Env, name) ? Env[name] : undefined))
  return {
    image: withEnv(runs),
    args: [args].flat().flatMap((arg) => (typeof arg === 'string' ? withEnv(arg) : [])),
    templates: (Templates ?? []).map(({ EmbeddedTmpl }) => EmbeddedTmpl ?? ''),
  }
}
