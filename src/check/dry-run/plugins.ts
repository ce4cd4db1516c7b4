// Which plugins a repository runs, like which drivers, and which it leaves to others.
import { putPlugin } from '../../cluster/plugins/managed.ts'
import type { Job } from '../../domain/jobs/job.ts'
import { pluginIdsOf, pluginTasks, type PluginTask } from '../../domain/jobs/plugins.ts'
import { profileOf } from '../../domain/jobs/simulation.ts'
import { rolesOf } from '../../domain/plugins/plugin.ts'
import { PROFILE_NAMES, type ProfileName } from '../../domain/plugins/profiles/index.ts'
import { matchesGlob } from '../../lang/glob.ts'
import { flattened, withKey } from '../../lang/hcl/outline.ts'
import { nearest } from '../../lang/suggest.ts'
import { mentions } from '../files/other-tools.ts'
import { asGlob } from '../files/placeholders.ts'
import type { DeclaredJob, Repository, Unusable } from '../files/repository.ts'
import { intendedName } from '../typos.ts'
import { attempt, type DryRun, type PluginState } from './context.ts'

function tasksOfPlugin({ TaskGroups }: Job, plugin: string): PluginTask[] {
  return TaskGroups.flatMap(pluginTasks).filter(({ id }) => id === plugin)
}

/** One of a plugin's jobs may name its driver where another does not. Jobs that name several are alternatives. */
export function chooseProfile(
  { givenPlugins, world, verdict }: DryRun,
  id: string,
  jobs: DeclaredJob[],
): ProfileName | undefined {
  const { plugins, scenario } = world.blueprint
  if (givenPlugins.includes(id)) return plugins?.[id] ?? scenario?.plugins?.find((each) => each.id === id)?.profile
  const detected = jobs.flatMap(({ job }) => tasksOfPlugin(job, id).flatMap((task) => profileOf(task) ?? []))
  const [profile, second] = new Set(detected.filter((each) => each !== 'sim'))
  if (second) verdict.assume('Jobs run several drivers as these plugins, so they take any volume', id)
  else if (profile) verdict.assume(`The profile ${profile} fits the plugins`, id)
  else if (jobs.length > 0) verdict.assume('No profile is known for these plugins, so they take any volume', id)
  return second ? undefined : profile
}

/** For a plugin whose jobs have been run. Where those failed or could not be tried, the emulator stands in for them. */
export async function ensurePlugin(
  run: DryRun,
  id: string,
  jobs: DeclaredJob[],
  state: Omit<PluginState, 'runs'>,
): Promise<PluginState> {
  if (run.givenPlugins.includes(id)) return { profile: state.profile, runs: true }
  const roles = new Set(jobs.flatMap(({ job }) => tasksOfPlugin(job, id).flatMap(({ type }) => rolesOf(type))))
  const untried = roles.has('node') && roles.has('controller') ? undefined : run.unusableJobOf(id)
  const problem = state.problem ?? untried?.problem
  if (!problem && !run.unusableJobOf(id)) {
    if (jobs.length > 0) return { ...state, runs: true }
    if (!isRunFromElsewhere(run, id)) return { ...state, runs: false }
  }
  if (!problem && (untried || jobs.length === 0))
    run.verdict.assume('These plugins run on every node, by jobs that were not tried', id)
  await attempt(run, (cluster) => putPlugin(cluster, id, { profile: state.profile }))
  return { ...state, problem, runs: true }
}

/** A repository that runs some plugins is taken to run them all, unless Terraform or a script speaks of this one. */
function isRunFromElsewhere(run: DryRun, id: string): boolean {
  const { repository, givenPlugins } = run
  const known = pluginsOf(repository)
  const isProfileName = PROFILE_NAMES.some((name) => name === id)
  const isTypo = !isProfileName && intendedName(id, [...known, ...givenPlugins.filter((each) => each !== 'sim')])
  return !run.isClusterGiven && !isTypo && (known.length === 0 || mentions(repository.tools(), id))
}

function pluginsOf({ jobs }: Repository): string[] {
  return [...new Set(jobs.flatMap(({ job }) => pluginIdsOf(job)))]
}

/** For a plugin that nothing runs: the others, and the one of them that was probably meant. */
export function otherPlugins({ repository, givenPlugins }: DryRun, id: string): { known: string[]; meant?: string } {
  const known = [...pluginsOf(repository), ...givenPlugins.filter((each) => each !== 'sim')]
  const used = new Set(repository.volumes.map(({ entry }) => entry.plugin))
  const unused = known.filter((each) => !used.has(each))
  return { known, meant: nearest(id, unused) ?? intendedName(id, known) }
}

export function unusablePluginJobs({ unusable }: Repository): (plugin: string) => Unusable | undefined {
  const candidates = unusable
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
  return (plugin) => candidates.find(({ glob }) => matchesGlob(glob, plugin))?.file
}
