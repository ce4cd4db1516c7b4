// Why no node suits a job, leaving its volumes aside.
import { inScopeOf, unmetConstraints } from '../../domain/jobs/constraints.ts'
import type { Job, TaskGroup } from '../../domain/jobs/job.ts'
import { driversOf, nodeFacts, resolveTarget } from '../../domain/nodes/facts.ts'
import { ownMeta } from '../../domain/nodes/meta.ts'
import { takesAllocations, type Node, type NodeIdentity } from '../../domain/nodes/node.ts'
import { poolIncludes } from '../../domain/nodes/pool.ts'
import type { Obstacle } from '../../domain/refusals/placement.ts'
import { LimitError } from '../../lang/budget.ts'
import type { Store } from '../../store/store.ts'
import { listed, quoted, type Advice } from './advice.ts'

const SHOWN_NODES = 3

export function adviceOnScope(store: Store, job: Job): Advice {
  const nodes = store.nodes.all()
  if (nodes.length === 0) return { remedy: 'There is no node. Add one with PUT /_mock/nodes/NAME.' }
  const inPool = nodes.filter(({ traits }) => poolIncludes(job.NodePool, traits.pool))
  if (inPool.length === 0) {
    const pools = quoted(nodes.map(({ traits }) => traits.pool))
    const remedy = `The job's node pool is "${job.NodePool}", and the nodes are in ${pools}. Change its node_pool, or add a node with PUT /_mock/nodes/NAME and that "pool".`
    return { remedy, about: { field: 'node_pool' } }
  }
  const inScope = inPool.filter(inScopeOf(job))
  if (inScope.length > 0) return { remedy: whyNotOnNodes(job, inScope), about: { node: inScope[0]?.name } }

  const those = inPool.length < nodes.length ? `the nodes of its pool "${job.NodePool}"` : 'the nodes'
  const datacenters = quoted(inPool.map(({ datacenter }) => datacenter))
  const remedy = `The job's datacenters are ${quoted(job.Datacenters)}, and ${those} are in ${datacenters}. Change its datacenters, or add a node with PUT /_mock/nodes/NAME and that "datacenter".`
  return { remedy, about: { field: 'datacenters' } }
}

/** Why each of these nodes, which would otherwise do, does not get the job. `tried` are the plan's obstacles. */
export function whyNotOnNodes(job: Job, nodes: readonly Node[], tried: readonly Obstacle[] = []): string {
  const reasons = nodes.slice(0, SHOWN_NODES).map((node) => {
    const obstacle = tried.find(({ attempt }) => attempt?.node.id === node.id)
    return `${node.name} ${obstacle ? `is ruled out by ${causeOf(obstacle)}.` : whyIneligible(job, node)}`
  })
  return reasons.join(' ')
}

function causeOf(obstacle: Obstacle): string {
  const { cause, text } = obstacle
  if (cause?.kind === 'missing host volume')
    return `lacking "${cause.name}": a group's host volumes must be on one node`
  return cause?.kind === 'constraint' ? `the job's own "${text}", so change that` : `this: ${obstacleInWords(obstacle)}`
}

function whyIneligible(job: Job, { id, name, status, drain, eligible, datacenter, traits }: Node): string {
  if (!poolIncludes(job.NodePool, traits.pool))
    return `is in the pool "${traits.pool}". Set the job's node_pool to that.`
  if (!inScopeOf(job)({ id, name, datacenter, traits }))
    return `is in "${datacenter}". Add that to the job's datacenters.`
  if (status !== 'ready') return `is ${status}. Bring it back with PUT /_mock/nodes/${name} and "status": "ready".`
  if (drain) return `is draining. End that with \`nomad node drain -disable ${id}\`.`
  return eligible ? 'was not tried.' : `is ineligible. Run \`nomad node eligibility -enable ${id}\`.`
}

/** Nomad's words for an obstacle, with the node's name in place of its ID. */
export function obstacleInWords({ text, attempt, shortage, cause }: Obstacle): string {
  if (shortage) return `Dimension "${text}" exhausted`
  if (cause?.kind === 'constraint' || cause?.kind === 'distinct') return `Constraint "${text}" is not met`
  return attempt ? text.replace(attempt.node.id, () => attempt.node.name) : text
}

/** For obstacles that all come from constraints or drivers. */
export function adviceOnConstraints(store: Store, job: Job, group: TaskGroup, obstacles: readonly Obstacle[]): Advice {
  const isInScope = inScopeOf(job)
  const suitable = nodesMeetingConstraints(store, job, group)
  const isOpen = (node: Node): boolean => takesAllocations(node) && isInScope(node)
  const reporting = suitable.find((node) => isOpen(node) && store.nodeReports.anyOn(node.id))
  if (reporting) return { remedy: `${reporting.name} has yet to report its new meta.`, isUnderWay: true }
  const closed = suitable.filter((node) => !isOpen(node))
  if (closed.length > 0) {
    const remedy = `No node that takes allocations meets the job's constraints. ${whyNotOnNodes(job, closed)}`
    return { remedy, about: { node: closed[0]?.name } }
  }
  const nodes = obstacles.flatMap(({ attempt }) => attempt?.node ?? [])
  const texts = new Set(obstacles.map(({ text }) => text))
  const lacking = group.Tasks.find(({ Driver }) => !nodes.some(({ traits }) => driversOf(traits).includes(Driver)))
  if (lacking && texts.has('missing drivers')) {
    const drivers = listed(nodes.flatMap(({ traits }) => driversOf(traits)))
    const remedy = `No node has the driver "${lacking.Driver}". They have ${drivers}. Use one of those, or give a node the attribute driver.${lacking.Driver} with PUT /_mock/nodes/NAME.`
    return { remedy, about: { task: lacking.Name, field: 'driver' } }
  }
  const unmet = texts.size === 1 ? `gets past ${quoted(texts)}` : `gets past all of ${quoted(texts)}`
  const values = [...texts].slice(0, SHOWN_NODES).map((text) => valuesOf(text, nodes))
  const remedy = `No node ${unmet}. ${values.join('')}Change the job, or add a node with PUT /_mock/nodes/NAME.`
  return { remedy, about: { field: 'constraint' } }
}

/** `full` are those of the plan's obstacles that come from `distinct_hosts` or `distinct_property`. */
export function adviceOnDistinct(
  store: Store,
  job: Job,
  full: readonly Obstacle[],
  tried: readonly Obstacle[],
): Advice {
  const names = new Set(full.flatMap(({ attempt }) => attempt?.node.name ?? []))
  const others = store.nodes.all().filter(({ name }) => !names.has(name))
  const rule = `By ${listed(full.map(({ text }) => text))}, no more of the group fit on ${listed(names)}.`
  const remedy = `${rule} Lower its count, or add a node with PUT /_mock/nodes/NAME. ${whyNotOnNodes(job, others, tried)}`
  return { remedy: remedy.trim(), about: { field: 'count' } }
}

/** Judged by the meta that each node itself has, which under lag is ahead of what the scheduler sees. */
function nodesMeetingConstraints(store: Store, job: Job, group: TaskGroup): Node[] {
  const unmet = unmetConstraints(job)
  try {
    return store.nodes
      .all()
      .filter((node) => !unmet(group, { ...node, traits: { ...node.traits, meta: ownMeta(node) } }))
  } catch (error) {
    if (error instanceof LimitError) return []
    throw error
  }
}

/** What the nodes have for the attribute that a constraint starts with. */
function valuesOf(constraint: string, nodes: readonly NodeIdentity[]): string {
  const target = /^\$\{[^}]+\}/.exec(constraint)?.[0]
  if (!target) return ''
  const values = nodes.flatMap((node) => resolveTarget(target, nodeFacts(node)) ?? [])
  return values.length > 0 ? `The nodes have ${quoted(values)} as ${target}. ` : `No node has ${target}. `
}
