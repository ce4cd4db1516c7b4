// The variables that a node fills into a group's or a task's services.
import type { Job, Task } from '../jobs/job.ts'
import { interpolator, nodeFacts, nodeVariable, type Variables } from '../nodes/facts.ts'
import type { NodeIdentity } from '../nodes/node.ts'
import { allocationName, type Allocation } from './allocation.ts'
import { groupOf } from './group.ts'
import { memoryOf, type AssignedPort } from './reservation.ts'

/** An allocation, with the version of the job that it runs, and its node. */
export interface Placed {
  allocation: Allocation
  job: Job
  node: NodeIdentity
}

const withPort = ({ address, value }: AssignedPort): string =>
  `${address.includes(':') ? `[${address}]` : address}:${value}`
const asVariable = (name: string): string => name.replace(/[^\w.]/g, '_')
const innerPort = ({ to, value }: AssignedPort): string => String(to > 0 ? to : value)

/** `NOMAD_`, one of these, `_`, and the port's label. */
const PORT_VARIABLES: Record<string, (port: AssignedPort) => string> = {
  PORT: innerPort,
  ALLOC_PORT: innerPort,
  HOST_PORT: ({ value }) => String(value),
  IP: ({ address }) => address,
  HOST_IP: ({ address }) => address,
  ADDR: withPort,
  HOST_ADDR: withPort,
}

export function environmentOf({ allocation, job, node }: Placed, task?: Task): Variables {
  const facts = nodeFacts(node)
  const meta = Object.entries({ ...job.Meta, ...groupOf(job, allocation).Meta, ...task?.Meta })
  const nomad = new Map<string, string | undefined>([
    ['node.region', job.Region],
    ['NOMAD_ALLOC_ID', allocation.id],
    ['NOMAD_SHORT_ALLOC_ID', allocation.id.slice(0, 8)],
    ['NOMAD_ALLOC_NAME', allocationName(allocation)],
    ['NOMAD_ALLOC_INDEX', String(allocation.index)],
    ['NOMAD_DC', node.datacenter],
    ['NOMAD_REGION', job.Region],
    ['NOMAD_NAMESPACE', job.Namespace],
    ['NOMAD_JOB_ID', job.ID],
    ['NOMAD_JOB_NAME', job.Name],
    ['NOMAD_JOB_PARENT_ID', job.ParentID || undefined],
    ['NOMAD_GROUP_NAME', allocation.group],
    ['NOMAD_TASK_NAME', task?.Name],
    ['NOMAD_CPU_LIMIT', task && String(task.Resources.CPU)],
    ['NOMAD_MEMORY_LIMIT', task && String(memoryOf(task))],
    ...meta.flatMap(([key, value]) =>
      [key.toUpperCase(), key].map((name) => [`NOMAD_META_${asVariable(name)}`, value] as const),
    ),
    ...(allocation.reservation.ports ?? []).flatMap((port) =>
      Object.entries(PORT_VARIABLES).map(
        ([name, of]) => [`NOMAD_${name}_${asVariable(port.label)}`, of(port)] as const,
      ),
    ),
  ])
  const builtIn: Variables = (name) => nomad.get(name) ?? nodeVariable(facts, name)
  return (name) => {
    const own = task?.Env && Object.hasOwn(task.Env, name) ? task.Env[name] : undefined
    // A plugin's options may hold secrets, which a tag would show.
    if (own === undefined || name === 'CSI_SIM') return builtIn(name)
    return builtIn(name) ?? interpolator(builtIn)(own)
  }
}
