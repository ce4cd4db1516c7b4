// Reads a scenario and the files that it points to. They are read once: a reset applies what was read at the start.
import { dirname, isAbsolute, join } from 'node:path'
import type { RemotePlugin } from '../../domain/plugins/remote.ts'
import { HclError } from '../../lang/hcl/ast.ts'
import { parseHcl } from '../../lang/hcl/parse.ts'
import { InputError } from '../../lang/input-error.ts'
import { check, formatPath, ShapeError, type Path } from '../../lang/shape/check.ts'
import type { Of } from '../../lang/shape/shape.ts'
import type { ScenarioJob } from './job-entry.ts'
import { scenarioShape } from './shape.ts'
import { explained } from './slips.ts'
import { remotePluginOf } from './sockets.ts'
import { readTextFile } from './text-file.ts'
import { readVariableSpec } from './variable-spec.ts'
import type { VolumeEntry } from './volume-entry.ts'
import { readVolumeSpec } from './volume-spec.ts'
import { readYamlFile } from './yaml-file.ts'

type Written = Of<typeof scenarioShape>

export interface Scenario extends Omit<Written, 'volumes' | 'jobs'> {
  jobs?: ScenarioJob[]
  volumes?: VolumeEntry[]
  /** Those of `plugins` that name sockets. */
  remotePlugins: RemotePlugin[]
  /** An error that names the file, the line and the key. */
  mistake(path: Path, problem: string): InputError
}

/** `given` is the path of a file, or a scenario's content, whose own paths are then relative to the working folder. */
export async function loadScenario(given: string | object, seed?: number): Promise<Scenario> {
  const isFile = typeof given === 'string'
  const { data, locate } = isFile ? readYamlFile(given) : { data: given, locate: () => 'scenario' }
  const mistake = (path: Path, problem: string): InputError =>
    new InputError([locate(path), ...(path.length > 0 ? [formatPath(path)] : []), problem].join(': '))

  function readBeside<T>(path: Path, name: string, read: (text: string) => T): T {
    const file = isFile && !isAbsolute(name) ? join(dirname(given), name) : name
    let text = ''
    try {
      text = readTextFile(file)
      return read(text)
    } catch (error) {
      if (error instanceof HclError) {
        throw new ShapeError(path, `${file}:${error.at.line}: ${explained(error.reason, text, error.at.line)}`)
      }
      throw error instanceof InputError ? new ShapeError(path, error.message) : error
    }
  }

  try {
    const written = check(scenarioShape, data)
    const volumes = written.volumes?.map(({ file, ...keys }, at) =>
      file === undefined ? keys : readBeside(['volumes', at, 'file'], file, (spec) => readVolumeSpec(spec, keys)),
    )
    const variables = written.variables?.map(({ file, ...keys }, at) =>
      file === undefined
        ? keys
        : readBeside(['variables', at, 'file'], file, (spec) => readVariableSpec(file, spec, keys)),
    )
    const policies = written.policies?.map(({ file, ...keys }, at) => {
      if ((file === undefined) === (keys.rules === undefined))
        throw new ShapeError(['policies', at], 'needs either "rules" or "file"')
      return file === undefined
        ? keys
        : { ...keys, file, rules: readBeside(['policies', at, 'file'], file, wellFormed) }
    })
    const folder = isFile ? dirname(given) : '.'
    const remotePlugins = (written.plugins ?? []).flatMap(
      (plugin, at) => remotePluginOf(plugin, folder, ['plugins', at]) ?? [],
    )
    const jobs = written.jobs && (await import('./job-file.ts')).readScenarioJobs(written.jobs, folder, seed)
    return { ...written, volumes, variables, policies, jobs, remotePlugins, mistake }
  } catch (error) {
    throw error instanceof ShapeError ? mistake(error.path, error.problem) : error
  }
}

/** A slip in a policy's file is told like one in any other, and not in the words of Nomad's refusal. */
function wellFormed(rules: string): string {
  parseHcl(rules)
  return rules
}
