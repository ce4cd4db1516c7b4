// Would these files deploy? Reads them, deals them out to clusters, and tries each cluster in a world of its own.
import type { ProfileName } from '../domain/plugins/profiles/index.ts'
import { HOME_REGION } from '../domain/region.ts'
import type { Driver } from '../driver/driver.ts'
import { Diagnostic } from '../lang/hcl2/diagnostic.ts'
import { InputError } from '../lang/input-error.ts'
import { closeWorld, openWorld } from '../world/life-cycle.ts'
import { sortPlugins } from '../world/remote-plugins.ts'
import { loadScenario } from '../world/scenario/load.ts'
import { readTextFile } from '../world/scenario/text-file.ts'
import { dealOut } from './clusters.ts'
import { assignmentsIn } from './files/job-variables.ts'
import { readRepository } from './files/repository.ts'
import { sourceOf, type Source } from './files/source.ts'
import { survey } from './files/survey.ts'
import { Gaps } from './missing.ts'
import type { CheckOptions } from './options.ts'
import { unusableRunners } from './plugins.ts'
import { Trial } from './trial.ts'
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
  const found = survey(paths, exclude, verdict)
  if (found.ours.length === 0)
    throw new InputError(`found no Nomad job, volume spec, policy, namespace, pool or variable in ${paths.join(', ')}`)
  const repository = readRepository(found, { vars, varFiles: varFiles.map(readVariableFile), env }, verdict)
  const isClusterGiven = options.scenario !== undefined && scenario.nodes !== undefined
  const areNodesGiven = isClusterGiven || nodes !== undefined
  const gaps = new Gaps(repository, verdict)
  const inquiry = {
    repository,
    verdict,
    gaps,
    unusableRunnerOf: unusableRunners(repository),
    isClusterGiven,
    areNodesGiven,
  }

  for (const contents of dealOut(repository, verdict)) {
    const profiles = new Map<string, ProfileName | undefined>()
    const failures: unknown[] = []
    const world = await openWorld(HOME_REGION, {
      ...{ acl: false, rootToken: undefined, lag: '0s', lockstep: false, methodsServedAt: () => [] },
      ...{ nodes, plugins, quirks, seed, detectProfiles: false },
      scenario: { ...scenario, stubs: undefined, clock: { ...scenario.clock, frozen: true } },
      wrapDriver: (driver) => withProfiles(driver, profiles, areNodesGiven),
      onError: (error) => failures.push(error),
    })
    try {
      await new Trial(world, profiles, contents, inquiry).run()
    } finally {
      await closeWorld(world)
    }
    if (failures.length > 0) throw failures[0]
  }
  const report = verdict.report()
  const isAllTemplates = repository.unusable.length === found.ours.length && report.problems.length === 0
  return isAllTemplates ? { ...report, unjudged: found.ours.map(({ file }) => file) } : report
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

/** Where the nodes are inferred, there are as many as the volumes need, so none is ever full. */
function withProfiles(driver: Driver, profiles: Map<string, ProfileName | undefined>, areNodesGiven: boolean): Driver {
  return {
    ...driver,
    launch: (endpoint, options) =>
      driver.launch(endpoint, {
        ...options,
        profile: options.profile ?? profiles.get(endpoint.plugin),
        ...(!areNodesGiven && { maxVolumes: 0 }),
      }),
  }
}
