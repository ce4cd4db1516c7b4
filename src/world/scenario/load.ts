// Reads a scenario and the files that it points to. They are read once: a reset applies what was read at the start.
import { basename, dirname, isAbsolute, join } from 'node:path'
import type { RemotePlugin } from '../../domain/plugins/remote.ts'
import { HclError } from '../../lang/hcl/ast.ts'
import { parseHcl } from '../../lang/hcl/parse.ts'
import { InputError } from '../../lang/input-error.ts'
import { check, formatPath, ShapeError, type Path } from '../../lang/shape/check.ts'
import type { Of } from '../../lang/shape/shape.ts'
import type { FileKind } from './file-kinds.ts'
import { filesNamedBy, type OneOfSet } from './file-sets.ts'
import type { ScenarioJob } from './job-entry.ts'
import { scenarioShape } from './shape.ts'
import { explained } from './paste-errors.ts'
import { remotePluginOf } from './sockets.ts'
import { readTextFile } from './text-file.ts'
import { readVariableSpec } from './variable-spec.ts'
import type { VolumeEntry } from './volume-entry.ts'
import { readVolumeSpec } from './volume-spec.ts'
import { isVolumeStatus, readVolumeStatus } from './volume-status.ts'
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
  const folder = isFile ? dirname(given) : '.'
  /** For each list that may be longer than it is written, the entry that each of its items comes from. */
  const origins = new Map<Path[number] | undefined, { at: number; file?: string }[]>()

  function mistake(path: Path, problem: string): InputError {
    const [key, position, ...rest] = path
    const origin = origins.get(key)?.[Number(position)]
    const written = origin && key !== undefined ? [key, origin.at, ...rest] : path
    const file = origin?.file && !problem.includes(origin.file) ? [origin.file] : []
    return new InputError(
      [locate(written), ...(path.length > 0 ? [formatPath(written)] : []), ...file, problem].join(': '),
    )
  }

  /** Puts what `expand` gives in place of each entry, and notes where that came from. */
  function expanded<From, To>(
    key: string,
    entries: From[],
    expand: (entry: From, at: number) => { entry: To; file?: string }[],
  ): To[] {
    const before = origins.get(key)
    const all = entries.flatMap((entry, at) =>
      expand(entry, at).map((each) => ({ ...each, at: before?.[at]?.at ?? at, file: each.file ?? before?.[at]?.file })),
    )
    origins.set(key, all)
    return all.map(({ entry }) => entry)
  }

  function withFiles<Entry extends { file?: string }>(
    key: string,
    entries: Entry[],
    ...kinds: [FileKind, ...FileKind[]]
  ): OneOfSet<Entry>[] {
    return expanded(key, entries, (entry, at) => {
      try {
        const files = entry.file === undefined ? undefined : filesNamedBy(entry.file, folder, kinds)
        return files?.map((file) => ({ entry: { ...entry, file, isOneOfSet: true }, file })) ?? [{ entry }]
      } catch (error) {
        throw error instanceof InputError ? new ShapeError([key, at, 'file'], error.message) : error
      }
    })
  }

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
      if (!(error instanceof InputError)) throw error
      throw new ShapeError(path, error.message.includes(file) ? error.message : `${file}: ${error.message}`)
    }
  }

  try {
    const written = check(scenarioShape, data)
    const volumeFiles = written.volumes && withFiles('volumes', written.volumes, 'volume', 'volume status')
    const volumes =
      volumeFiles &&
      expanded('volumes', volumeFiles, ({ file, isOneOfSet: _, ...keys }, at) => {
        const read = (text: string): VolumeEntry[] =>
          isVolumeStatus(text)
            ? readVolumeStatus(text).map((copy) => ({ ...copy, ...keys }))
            : [readVolumeSpec(text, keys)]
        return (file === undefined ? [keys] : readBeside(['volumes', at, 'file'], file, read)).map((entry) => ({
          entry,
        }))
      })
    const variables =
      written.variables &&
      withFiles('variables', written.variables, 'variable').map(({ file, isOneOfSet: _, ...keys }, at) =>
        file === undefined
          ? keys
          : readBeside(['variables', at, 'file'], file, (spec) => readVariableSpec(file, spec, keys)),
      )
    const policies =
      written.policies &&
      withFiles('policies', written.policies, 'policy').map(({ file, isOneOfSet, ...keys }, at) => {
        if ((file === undefined) === (keys.rules === undefined))
          throw new ShapeError(['policies', at], 'needs either "rules" or "file"')
        if (file === undefined) return keys
        const name = isOneOfSet ? basename(file).replace(/\..*/s, '') : keys.name
        return { ...keys, name, file, rules: readBeside(['policies', at, 'file'], file, wellFormed) }
      })
    const remotePlugins = (written.plugins ?? []).flatMap(
      (plugin, at) => remotePluginOf(plugin, folder, ['plugins', at]) ?? [],
    )
    const jobs =
      written.jobs &&
      (await import('./job-file.ts')).readScenarioJobs(withFiles('jobs', written.jobs, 'job'), folder, seed)
    return { ...written, volumes, variables, policies, jobs, remotePlugins, mistake }
  } catch (error) {
    throw error instanceof ShapeError ? mistake(error.path, error.problem) : error
  }
}

/** A syntax error in a policy's file is told like one in any other, and not in the words of Nomad's refusal. */
function wellFormed(rules: string): string {
  parseHcl(rules)
  return rules
}
