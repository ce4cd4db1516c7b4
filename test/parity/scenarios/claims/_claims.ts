// Steps that the claim scenarios share. They leave out deployments, which have scenarios of their own,
// and what describes the machine: scores, timings and node classes.
import { claimJob, pluginJob, type ClaimJobOptions, type PluginJobOptions } from '../../../support/jobs.ts'
import { volumeBody } from '../../../support/volumes.ts'
import { withoutZeroValues } from '../../harness/entry.ts'
import type { Session } from '../../harness/scenario.ts'

export const MULTI = { AccessMode: 'multi-node-multi-writer' }
export const READER = { ReadOnly: true }
export const MACHINE_FACTS = { hostFacts: ['AllocationTime', 'ScoreMetaData', 'ClassEligibility'] }

export type Edit = (job: any, group: any, task: any) => void

const onNode = (name: string) => [{ LTarget: '${node.unique.name}', Operand: '=', RTarget: name }]

/** Registers a job on node-1 that claims the volume of the same name, unless the options say otherwise. */
export function run(nomad: Session, id: string, options: ClaimJobOptions = {}, edit?: Edit) {
  const { Job } = claimJob(id, id, { node: 'node-1', ...options })
  const [group] = Job.TaskGroups
  group.Tasks[0].KillTimeout = 100_000_000
  edit?.(Job, group, group.Tasks[0])
  return nomad.call('PUT /v1/jobs', { Job })
}

export const neverRescheduled: Edit = (_job, group) => (group.ReschedulePolicy = { Attempts: 0, Unlimited: false })

export function ofType(type: string): Edit {
  return (job, group) => {
    job.Type = type
    if (type.endsWith('batch')) delete group.Update
  }
}

export async function createVolumes(nomad: Session, ids: string[], fields?: Record<string, unknown>) {
  for (const id of ids) await nomad.call(`PUT /v1/volume/csi/${encodeURIComponent(id)}/create`, volumeBody(id, fields))
}

/** Runs a plugin on node-1 alone. On real Nomad each node's copy has its own storage. */
export async function startPlugin(nomad: Session, id: string, options: PluginJobOptions = {}, edit?: Edit) {
  const { Job } = pluginJob(id, options)
  Job.Constraints = onNode('node-1')
  edit?.(Job, Job.TaskGroups[0], Job.TaskGroups[0].Tasks[0])
  await nomad.call('PUT /v1/jobs', { Job })
  await nomad.until(`plugin ${id}`, async () => {
    const { NodesHealthy, ControllersHealthy } = await nomad.call(`GET /v1/plugin/csi/${id}`)
    return (options.type === 'controller' || NodesHealthy > 0) && (options.type === 'node' || ControllersHealthy > 0)
  })
}

/** Waits until the job's evaluations have run, and its allocations have these statuses, in any order. */
export async function reach(nomad: Session, id: string, ...statuses: string[]): Promise<any[]> {
  return nomad.until(`job ${id} to be [${statuses}]`, async () => {
    const evaluations: any[] = await nomad.call(`GET /v1/job/${id}/evaluations`)
    const allocations: any[] = await nomad.call(`GET /v1/job/${id}/allocations`)
    const isBusy = evaluations.some(({ Status, WaitUntil }) => Status === 'pending' && !WaitUntil)
    const found = allocations.map(({ ClientStatus }) => ClientStatus)
    return !isBusy && String(found.sort()) === String(statuses.toSorted()) ? inOrder(allocations) : undefined
  })
}

export async function untilHeldBy(nomad: Session, volumeId: string, count: number) {
  await nomad.until(`${volumeId} to have ${count} claims`, async () => {
    const { ReadAllocs, WriteAllocs } = await nomad.call(`GET /v1/volume/csi/${volumeId}`)
    return Object.keys({ ...ReadAllocs, ...WriteAllocs }).length === count
  })
}

export function inOrder(records: any[]): any[] {
  const key = ({ Name = '', NodeName = '' }) => Name + NodeName
  return records.toSorted((a, b) => a.CreateIndex - b.CreateIndex || key(a).localeCompare(key(b)))
}

export function withoutDeployment({ DeploymentID: _id, DeploymentStatus: _status, ...rest }: any) {
  return rest
}

/** Notes a job's status, summary, allocations and evaluations. */
export async function noteJob(nomad: Session, title: string, id: string) {
  const { Status, Version } = await nomad.call(`GET /v1/job/${id}`)
  const { Summary } = await nomad.call(`GET /v1/job/${id}/summary`)
  const allocations = inOrder(await nomad.call(`GET /v1/job/${id}/allocations`)).map(briefAllocation)
  const evaluations = inOrder(await nomad.call(`GET /v1/job/${id}/evaluations`))
    .filter(({ TriggeredBy }) => TriggeredBy !== 'deployment-watcher')
    .map((evaluation) => withoutZeroValues(withoutDeployment(evaluation)))
  nomad.note(title, { Status, Version, Summary, allocations, evaluations }, MACHINE_FACTS)
}

/** Notes only how each allocation fares, and why the others found no node. */
export async function noteOutcome(nomad: Session, title: string, id: string) {
  const allocations = inOrder(await nomad.call(`GET /v1/job/${id}/allocations`))
  const evaluations: any[] = await nomad.call(`GET /v1/job/${id}/evaluations`)
  nomad.note(title, {
    allocations: allocations.map((allocation) => [allocation.ClientStatus, ...eventsOf(allocation).slice(1, 2)]),
    filtered: evaluations.find(({ Status }) => Status === 'blocked')?.FailedTGAllocs.app.ConstraintFiltered ?? null,
  })
}

export function noteVolume(nomad: Session, title: string, id: string) {
  const pick = (volume: any) => ({ ...volume, Allocations: volume.Allocations.map(({ Name }: any) => Name) })
  return nomad.step(title, `GET /v1/volume/csi/${id}`, { pick })
}

/** The calls that name a volume, after its creation. Nomad often sends one twice in a row, which counts once here. */
export function callsOn(nomad: Session, id: string, externalId = `vol-${id}`): any[] {
  const calls = nomad.target.calls().filter(({ request }) => (request.id ?? request.volumeId) === externalId)
  const texts = calls.map((call) => JSON.stringify(call))
  return calls.filter((_, at) => texts[at] !== texts[at - 1]).map(withoutZeroValues)
}

export function noteCallNames(nomad: Session, title: string, id: string) {
  nomad.note(
    title,
    callsOn(nomad, id).map(({ rpc }) => rpc),
  )
}

export async function nodeId(nomad: Session, name: string): Promise<string> {
  const nodes: any[] = await nomad.call('GET /v1/nodes')
  return nodes.find(({ Name }) => Name === name).ID
}

function briefAllocation(stub: any) {
  return withoutZeroValues({ ...withoutDeployment(stub), TaskStates: eventsOf(stub) })
}

function eventsOf({ TaskStates }: any): string[] {
  return Object.values<any>(TaskStates ?? {}).flatMap(({ Events }) =>
    Events.map(({ Type, DisplayMessage }: any) => `${Type}: ${DisplayMessage}`),
  )
}
