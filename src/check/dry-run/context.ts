// What the steps of a dry run share.
import type { Cluster } from '../../cluster/cluster.ts'
import type { ProfileName } from '../../domain/plugins/profiles/index.ts'
import { Refusal } from '../../domain/refusal.ts'
import { InputError } from '../../lang/input-error.ts'
import type { Store } from '../../store/store.ts'
import type { World } from '../../world/world.ts'
import type { ClusterFiles } from '../clusters.ts'
import type { DeclaredJob, Repository, Unusable } from '../files/repository.ts'
import type { Inference } from '../nodes/infer.ts'
import type { InferredNode } from '../nodes/node-set.ts'
import type { FileProblem, Verdict } from '../verdict.ts'
import type { MissingVolumes } from './missing-volumes.ts'

/** The same for every cluster of one check. */
export interface CheckContext {
  repository: Repository
  verdict: Verdict
  /** Whether the user has described the cluster, so that nothing is inferred. */
  isClusterGiven: boolean
  /** Whether the user has at least said what nodes it has. */
  areNodesGiven: boolean
  missingVolumes: MissingVolumes
  reportMissingVariables(store: Store, declared: DeclaredJob): void
  /** A job file that could not be used, and may run the plugin. */
  unusableJobOf(plugin: string): Unusable | undefined
}

export interface PluginState {
  /** The driver reads it as it starts the plugin. */
  profile?: ProfileName
  /** Without that, nothing can use it. */
  runs: boolean
  /** That of one of its jobs, which holds up whatever uses the plugin. */
  problem?: FileProblem
}

export interface DryRun extends CheckContext {
  world: World
  files: ClusterFiles
  /** Those of flags and the scenario, and `sim`. */
  givenPlugins: string[]
  plugins: Map<string, PluginState>
  /** Not set where the nodes are given. */
  inference?: Inference
  nodeIds: Map<InferredNode, string>
}

/** Does the work and all that follows from it. A refusal is given back. */
export async function attempt({ world }: DryRun, work: (cluster: Cluster) => unknown): Promise<Refusal | undefined> {
  try {
    await world.operations.run({ isControl: true }, work)
    return undefined
  } catch (error) {
    if (error instanceof InputError) return new Refusal(400, error.message, 'Make it smaller.')
    if (error instanceof Refusal) return error
    throw error
  }
}
