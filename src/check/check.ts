// Would these files deploy? Reads them, splits them into clusters, and makes a dry run of each cluster.
import { Diagnostic } from '../lang/hcl2/diagnostic.ts'
import { InputError } from '../lang/input-error.ts'
import { sortPlugins } from '../world/remote-plugins.ts'
import { loadScenario } from '../world/scenario/load.ts'
import { readTextFile } from '../world/scenario/text-file.ts'
import { splitIntoClusters } from './clusters.ts'
import { dryRun } from './dry-run/dry-run.ts'
import { variableReporter } from './dry-run/missing-variables.ts'
import { MissingVolumes } from './dry-run/missing-volumes.ts'
import { unusablePluginJobs } from './dry-run/plugins.ts'
import { findFiles } from './files/find.ts'
import { assignmentsIn } from './files/job-variables.ts'
import { readRepository } from './files/repository.ts'
import { sourceOf, type Source } from './files/source.ts'
import type { CheckOptions } from './options.ts'
import { Verdict, type Report } from './verdict.ts'

/** So that the same files give the same report. */
const DEFAULT_SEED = 0

/** Rejects with an `InputError` if a path, a variable file or the scenario will not do. */
export async function check(paths: readonly string[], options: CheckOptions, env: NodeJS.ProcessEnv): Promise<Report> {
  const {
    vars = new Map<string, string>(),
    varFiles = [],
    exclude = [],
    seed = DEFAULT_SEED,
    quirks = {},
    nodes,
  } = options
  const scenario = await loadScenario(options.scenario ?? { nodes: [] }, seed)
  const { profiles: plugins, remote } = sortPlugins(options, scenario)
  if (remote[0])
    throw new InputError(`plugin ${remote[0].id} is a real driver, and a check makes no disks. Give it a profile`)

  const verdict = new Verdict()
  const files = findFiles(paths, exclude, verdict)
  if (files.ours.length === 0)
    throw new InputError(`found no Nomad job, volume spec, policy, namespace, pool or variable in ${paths.join(', ')}`)
  const repository = readRepository(files, { vars, varFiles: varFiles.map(readVariableFile), env }, verdict)
  const isClusterGiven = options.scenario !== undefined && scenario.nodes !== undefined
  const context = {
    repository,
    verdict,
    isClusterGiven,
    areNodesGiven: isClusterGiven || nodes !== undefined,
    missingVolumes: new MissingVolumes(repository, verdict),
    reportMissingVariables: variableReporter(repository, verdict, isClusterGiven),
    unusableJobOf: unusablePluginJobs(repository),
  }
  for (const cluster of splitIntoClusters(repository, verdict))
    await dryRun(cluster, context, { scenario, nodes, plugins, quirks, seed })

  const report = verdict.report()
  const isAllTemplates =
    repository.unusable.length >= files.ours.length && report.problems.length + report.jobs.length === 0
  return isAllTemplates ? { ...report, unjudged: files.ours.map(({ file }) => file) } : report
}

function readVariableFile(file: string): Source {
  const source = sourceOf(file, readTextFile(file))
  try {
    assignmentsIn(source)
    return source
  } catch (error) {
    throw error instanceof Diagnostic ? new InputError(error.describe()) : error
  }
}
