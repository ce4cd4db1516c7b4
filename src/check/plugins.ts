// Which plugins a repository runs, like which drivers, and which it leaves to others.
import type { Job } from '../domain/jobs/job.ts'
import { pluginTasks, type PluginTask } from '../domain/jobs/plugins.ts'
import { profileOf } from '../domain/jobs/simulation.ts'
import { rolesOf } from '../domain/plugins/plugin.ts'
import { PROFILE_NAMES, type ProfileName } from '../domain/plugins/profiles/index.ts'
import { matchesGlob } from '../lang/glob.ts'
import { flattened, withKey } from '../lang/hcl/outline.ts'
import { nearest } from '../lang/suggest.ts'
import { asGlob } from './files/placeholders.ts'
import type { Repository, Unusable } from './files/repository.ts'

export function tasksOfPlugin({ TaskGroups }: Job, plugin: string): PluginTask[] {
  return TaskGroups.flatMap(pluginTasks).filter(({ id }) => id === plugin)
}

export function hasRole(tasks: readonly PluginTask[], role: 'controller' | 'node'): boolean {
  return tasks.some(({ type }) => rolesOf(type).includes(role))
}

/** One of a plugin's jobs may name its driver where another does not. */
export function profileOfPlugin(tasks: readonly PluginTask[]): ProfileName | undefined {
  return tasks.map(profileOf).find((profile) => profile !== undefined && profile !== 'sim')
}

/** Gives a job file that could not be used, and may run the plugin. */
export function unusableRunners({ unusable }: Repository): (plugin: string) => Unusable | undefined {
  const runners = unusable
    .filter(({ kind, source }) => kind === 'job' && /csi_?plugin/i.test(source.text))
    .flatMap((file) => {
      const blocks = withKey(flattened(file.source.outline()), 'csi_plugin', 'CSIPluginConfig').filter(
        ({ entries }) => entries,
      )
      const ids = blocks.map(({ entries }) => withKey(entries, 'id')[0]?.value ?? '*')
      const isJson = file.source.text.trimStart().startsWith('{')
      const globs = ids.length > 0 || isJson ? ids : ['*']
      return globs.map((id) => ({ file, glob: /^(var|local)\.|^[.$]/.test(id) ? '*' : asGlob(id) }))
    })
    .sort((a, b) => Number(a.glob === '*') - Number(b.glob === '*'))
  return (plugin) => runners.find(({ glob }) => matchesGlob(glob, plugin))?.file
}

/** For a plugin that no job runs: the one that was probably meant. Without one, it is taken to be run from elsewhere. */
export function pluginMeant(
  plugin: string,
  { jobs, volumes }: Repository,
  given: readonly string[],
): string | undefined {
  const run = jobs.flatMap(({ job }) => job.TaskGroups.flatMap(pluginTasks)).map(({ id }) => id)
  const named = new Set(volumes.map(({ entry }) => entry.plugin))
  const unused = [...new Set(run)].filter((id) => !named.has(id))
  // Short names such as ebs, efs and nfs are all near each other.
  const isOwnName = PROFILE_NAMES.some((name) => name === plugin)
  const comparable = [...run, ...given].filter((id) => !isOwnName && (plugin.length > 4 || id[0] === plugin[0]))
  return nearest(plugin, unused) ?? nearest(plugin, comparable) ?? (unused.length === 1 ? unused[0] : undefined)
}
