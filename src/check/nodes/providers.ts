// A group has to share its node with the node plugin of each CSI volume, and with each host volume.
import type { Constraint } from '../../domain/jobs/job.ts'

import { isUuid } from '../../runtime/ids.ts'
import { hostVolumeOfEntry } from '../../world/scenario/volume-entry.ts'
import type { DeclaredVolume } from '../files/repository.ts'
import { conflictAmong, type Conflict } from './node-set.ts'
import { ID, isRequirement, poolRequirement, requirementOf, type Requirement } from './requirements.ts'

/** A plugin's job or a host volume's spec, and what that asks of a node. */
export interface Provider {
  file: string
  requirements: Requirement[]
  volume?: DeclaredVolume
}

/** A plugin or a host volume, for which any of its providers will do. Without any, it rules out no node. */
export interface Dependency {
  plugin?: string
  volume?: string
  providers: Provider[]
}

/** Requirements that no node anywhere could meet. */
export interface Contradiction {
  own: Requirement[]
  /** What the group has to share a node with, unless its own requirements contradict each other. */
  other?: { plugin?: string; volume?: string; file: string; requirements: Requirement[] }
}

const MOST_COMBINATIONS = 64

export function requirementsWith(own: Requirement[], providers: Provider[]): Requirement[] {
  return [...own, ...providers.flatMap(({ requirements }) => requirements)]
}

/** The choices of one provider for each dependency that one node could meet. A `Conflict` is one that is not certain. */
export function combineProviders(
  own: Requirement[],
  dependencies: Dependency[],
): Provider[][] | Contradiction | Conflict {
  const ownConflict = conflictAmong(own)
  if (ownConflict) return ownConflict.isCertain ? { own: ownConflict.requirements } : ownConflict

  let combinations: Provider[][] = [[]]
  for (const { providers, ...subject } of dependencies) {
    const tried = combinations.flatMap((before) =>
      providers.map((provider) => {
        const all = [...before, provider]
        return { provider, all, conflict: conflictAmong(requirementsWith(own, all)) }
      }),
    )
    const [first] = tried
    if (first?.conflict && tried.every(({ conflict }) => conflict)) {
      const { conflict, provider } = first
      const uncertain = tried.find((each) => !each.conflict?.isCertain)?.conflict
      const requirements = conflict.requirements.filter(
        (each) => provider.requirements.includes(each) && !own.includes(each),
      )
      const rest = conflict.requirements.filter((each) => !requirements.includes(each))
      return uncertain ?? { own: rest, other: { ...subject, file: provider.file, requirements } }
    }
    if (first) combinations = tried.flatMap(({ all, conflict }) => (conflict ? [] : [all])).slice(0, MOST_COMBINATIONS)
  }
  return combinations
}

export function providerOfHostVolume(volume: DeclaredVolume, position: number): Provider & { volume: DeclaredVolume } {
  const { source, entry } = volume
  const { pool, constraints } = hostVolumeOfEntry(entry, '')
  const written: Constraint[] = [
    ...(isUuid(entry.node ?? '') ? [{ LTarget: ID, Operand: '=', RTarget: entry.node ?? '' }] : []),

    ...(constraints ?? []).filter(isRequirement),
  ]
  // A node has one volume of a name.
  const alone = requirementOf({ LTarget: `host volume ${entry.name}`, Operand: '=', RTarget: String(position) })
  const requirements = written.map(requirementOf).filter((each) => conflictAmong([each])?.isCertain !== false)
  return { file: source.file, volume, requirements: [...requirements, ...(pool ? poolRequirement(pool) : []), alone] }
}
