// A repository does not say how many nodes there are, or what is in them. So on inferred nodes a job is tried without
// what only a real cluster could deny it.
import type { Network } from '../../domain/jobs/blocks/network.ts'
import { comparesAllocations } from '../../domain/jobs/distinct.ts'
import { runsOnEveryNode, type Job, type TaskGroup } from '../../domain/jobs/job.ts'
import { pluginTasks } from '../../domain/jobs/plugins.ts'
import { DYNAMIC_PORTS } from '../../domain/nodes/networks.ts'
import { withConstraints } from '../files/job.ts'
import type { Verdict } from '../verdict.ts'
import { isRequirement, UNIQUE, requirementsOf } from './requirements.ts'

export function relaxed(job: Job, verdict: Verdict): Job {
  const isPinned = (group: TaskGroup): boolean =>
    requirementsOf(job, group).some(({ target, isExact }) => isExact && UNIQUE.includes(target))
  const pinned = new Set(job.TaskGroups.filter(isPinned).map(({ Name }) => Name))
  const judged = withConstraints(job, (constraint) => {
    if (isRequirement(constraint)) return true
    // Several nodes cannot be had for a job that names its one.
    if (constraint.Operand === 'distinct_hosts' && job.TaskGroups.length === 1 && pinned.size === 1) return true
    if (comparesAllocations(constraint))
      verdict.assume('There are nodes enough to keep apart the allocations of', job.ID)
    else verdict.assume('Some node meets the constraints of', job.ID)
    return false
  })
  const judgeable = {
    ...judged,
    TaskGroups: judged.TaskGroups.map((group) => withoutNeeds(group, pinned.has(group.Name), verdict)),
  }

  const servesNodes = job.TaskGroups.flatMap(pluginTasks).some(({ type }) => type !== 'controller')
  if (!servesNodes || runsOnEveryNode(job)) return judgeable
  verdict.assume('A node plugin lands on the nodes that need it, though its job is no system job', job.ID)
  const TaskGroups = judgeable.TaskGroups.map((group) => ({ ...group, Count: Math.min(group.Count, 1), Update: null }))
  return { ...judgeable, Type: 'system', TaskGroups }
}

/** Only on a node that a group names can its static ports be known to meet another's. */
function withoutNeeds(group: TaskGroup, isPinned: boolean, verdict: Verdict): TaskGroup {
  const shareable = (network: Network): Network => {
    const { Mode = 'host', ReservedPorts, DynamicPorts } = network
    if (Mode.startsWith('cni/')) verdict.assume('The nodes have the networks', Mode)
    if (ReservedPorts?.length && !isPinned)
      verdict.assume('Jobs that name no node find one with their static ports free')
    const ports = [...(ReservedPorts ?? []), ...(DynamicPorts ?? [])].map(
      ({ HostNetwork = 'default', ...port }, at) => {
        if (HostNetwork !== 'default') verdict.assume('The nodes have the host networks', HostNetwork)
        const isJudged = isPinned && port.Value && HostNetwork === 'default'
        return {
          ...port,
          HostNetwork: 'default',
          ...(!isJudged && { Value: port.Value ?? DYNAMIC_PORTS.min + at, IgnoreCollision: true }),
        }
      },
    )
    return {
      ...network,
      Mode: Mode.startsWith('cni/') ? 'bridge' : Mode,
      ReservedPorts: ports,
      DynamicPorts: undefined,
    }
  }
  const Tasks = group.Tasks.map(({ Resources, ...task }) => {
    for (const { Name } of Resources.Devices ?? []) verdict.assume('The nodes have enough of the devices', Name)
    const Networks = Resources.Networks?.map(shareable) ?? null
    return { ...task, Resources: { ...Resources, Cores: 0, Devices: null, Networks } }
  })
  return { ...group, Networks: group.Networks?.map(shareable) ?? null, Tasks }
}
