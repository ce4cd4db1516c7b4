// Steps that the scenarios on room share. Every job claims the CSI volume "shared".
import { claimJob } from '../../../support/jobs.ts'
import { withoutZeroValues } from '../../harness/entry.ts'
import type { Session } from '../../harness/scenario.ts'
import type { NodeSetup } from '../../harness/target.ts'
import { createVolumes, inOrder, MACHINE_FACTS, MULTI, reach } from '../claims/_claims.ts'

/** The plugin takes 256 MB of its memory. The rig's default network has two addresses, so ports collide on `private`. */
export const SMALL: NodeSetup = {
  class: 'small',
  resources: { cpu: 100_000, cores: 2, memory: 2048, disk: 5000 },
  hostNetworks: { private: '::1' },
}

export interface Parts {
  job?: object
  group?: object
  /** Of its first task. */
  resources?: object
  task?: object
  /** Further tasks, each with what sets it apart. */
  tasks?: { Name: string; Resources?: object; [field: string]: unknown }[]
}

export const ANYWHERE = { Constraints: [] }
export const NO_RETRIES = {
  ReschedulePolicy: { Attempts: 0, Unlimited: false },
  RestartPolicy: { Attempts: 0, Mode: 'fail' },
}

export const port = (Label: string, fields = {}) => ({ Label, ...fields })
export const staticPort = (Value: number, fields = {}) => ({
  Networks: [{ ReservedPorts: [port('db', { Value, HostNetwork: 'private', ...fields })] }],
})

export const createShared = (nomad: Session) => createVolumes(nomad, ['shared'])

/** A job on node-1. */
export function jobOf(id: string, { job, group, resources, task, tasks = [] }: Parts = {}) {
  const { Job } = claimJob(id, 'shared', { ...MULTI, node: 'node-1' })
  const [base] = Job.TaskGroups[0].Tasks
  const taskWith = (own: any) => ({
    ...base,
    KillTimeout: 100_000_000,
    ...own,
    Resources: { ...base.Resources, ...own.Resources },
  })
  const Tasks = [{ ...task, Resources: resources }, ...tasks].map(taskWith)
  return { Job: { ...Job, TaskGroups: [{ ...Job.TaskGroups[0], Tasks, ...group }], ...job } }
}

/** Registers the job, and waits until its allocations have these statuses. */
export async function run(nomad: Session, id: string, parts: Parts, ...statuses: string[]) {
  await nomad.call('PUT /v1/jobs', jobOf(id, parts))
  return reach(nomad, id, ...statuses)
}

/** Stops the job, and waits until its room is free. */
export async function stop(nomad: Session, id: string) {
  await nomad.call(`DELETE /v1/job/${id}`)
  await nomad.until(`job ${id} to end`, async () => {
    const allocations: any[] = await nomad.call(`GET /v1/job/${id}/allocations`)
    return allocations.every(({ ClientStatus }) => !['pending', 'running'].includes(ClientStatus))
  })
}

export function plan(nomad: Session, title: string, parts: Parts, id = 'planned') {
  return nomad.step(title, `PUT /v1/job/${id}/plan`, {
    body: jobOf(id, parts),
    ...MACHINE_FACTS,
    pick: ({ FailedTGAllocs, Annotations, CreatedEvals }) => ({
      FailedTGAllocs,
      updates: withoutZeroValues(Annotations.DesiredTGUpdates),
      created: CreatedEvals?.map(({ Status, NodeID }: any) => [Status, NodeID ?? null]) ?? null,
    }),
  })
}

/** Notes what runs, what is queued, and what the blocked evaluation lacks. */
export async function noteRoom(nomad: Session, title: string, id: string) {
  const allocations = inOrder(await nomad.call(`GET /v1/job/${id}/allocations`))
  const evaluations: any[] = await nomad.call(`GET /v1/job/${id}/evaluations`)
  const { Summary } = await nomad.call(`GET /v1/job/${id}/summary`)
  nomad.note(title, {
    allocations: allocations.map((each) => `${each.NodeName} v${each.JobVersion} ${each.ClientStatus}`).sort(),
    queued: Summary.app.Queued,
    lacks: evaluations.filter(({ Status }) => Status === 'blocked').map((e) => e.FailedTGAllocs.app.DimensionExhausted),
  })
}

/** Gives a function that numbers the dynamic ports in a value, so that the same ones must be the same. */
export function dynamicPortNamer(): (value: unknown) => unknown {
  const seen: string[] = []
  const nameOf = (number: string) => `<dynamic-${seen.includes(number) ? seen.indexOf(number) + 1 : seen.push(number)}>`
  const named = (_key: string, value: unknown) =>
    typeof value === 'number' && value >= 20_000 && value <= 32_000 ? nameOf(String(value)) : value
  return (value) => JSON.parse(JSON.stringify(value, named))
}
