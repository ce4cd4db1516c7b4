// What no node anywhere could meet. The files alone show that, where the inferred nodes would not.
import { csiVolumes } from '../../domain/jobs/plugins.ts'
import { volumeKey, type StringMap } from '../../domain/volumes/volume.ts'
import { idsAskedFor, type ClusterFiles } from '../clusters.ts'
import { asGlob } from '../files/placeholders.ts'
import type { DeclaredJob } from '../files/repository.ts'
import { placeInJob, placeOfRequest } from '../files/source.ts'
import type { Unplaceable } from '../nodes/infer.ts'
import { ID, isSettable, type Requirement } from '../nodes/requirements.ts'
import type { NewProblem } from '../verdict.ts'

const REMEDIES: Record<string, string> = {
  [ID]: "A node's ID is a UUID. For its name, write ${node.unique.name}.",
  '${attr.os.signals}': 'Name a signal that exists, such as SIGHUP.',
}

const inCode = (requirements: Requirement[]): string => requirements.map(({ text }) => `\`${text}\``).join(' and ')

export function unplaceableProblem({ group, own, other }: Unplaceable, { job, source }: DeclaredJob): NewProblem {
  const place = placeInJob(source, [], `${group} ${own.at(-1)?.text}`)
  const about = { kind: 'blocked job', ...place, job: job.ID, namespace: job.Namespace, group } as const
  if (other) {
    const { plugin, volume, file, requirements } = other
    const subject = plugin ? `the plugin "${plugin}"` : `the host volume "${volume}"`
    const reason = `No node that the job can use has ${subject}: the job needs ${inCode(own)}, and ${file} says ${inCode(requirements)}.`
    return {
      ...about,
      id: reason,
      reason,
      remedy: 'Change one of the two, so that some node meets both.',
      plugin,
      volume,
    }
  }
  const target = own[0]?.target ?? ''
  if (isSettable(target) && own.length > 1) {
    const remedy = 'Keep one, or list the choices in one constraint with the operator set_contains_any.'
    return { ...about, reason: `No node can meet the constraints ${inCode(own)} at once.`, remedy }
  }
  const remedy = Object.hasOwn(REMEDIES, target) ? REMEDIES[target] : undefined
  return {
    ...about,
    reason: `No node can meet the constraint ${inCode(own)}.`,
    remedy: remedy ?? 'Write the attribute as a variable, such as "${node.class}" or "${meta.rack}".',
  }
}

/** A group's volumes are mounted on one node, which is in one zone. */
export function zoneProblems({ job, source }: DeclaredJob, { volumes }: ClusterFiles): NewProblem[] {
  const agree = (a: StringMap, b: StringMap): boolean =>
    Object.entries(a).every(([key, value]) => (b[key] ?? value) === value || asGlob(value + b[key]).includes('*'))
  return job.TaskGroups.flatMap((group) => {
    const asked = csiVolumes(group).flatMap((request) => {
      const [id = ''] = idsAskedFor(request, group)
      const { plugin, topologyRequest } = volumes.get(volumeKey({ namespace: job.Namespace, id }))?.entry ?? {}
      return topologyRequest?.required?.length ? { request, id, plugin, required: topologyRequest.required } : []
    })
    return asked.flatMap(({ request, id, plugin, required }, at) => {
      const other = asked
        .slice(0, at)
        .find((each) => each.plugin === plugin && !each.required.some((a) => required.some((b) => agree(a, b))))
      if (!other) return []
      return {
        kind: 'blocked job',
        ...placeOfRequest(source, group.Name, request),
        reason: `did not meet topology requirement: no node can reach both "${other.id}" and "${id}".`,
        remedy: 'Give both specs the same required topology.',
        job: job.ID,
        namespace: job.Namespace,
        group: group.Name,
        volume: id,
      } as const
    })
  })
}
