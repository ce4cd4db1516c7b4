import type { Session } from '../../harness/scenario.ts'

export const SECOND = 1e9

/** Fields to set on the job, on its one group, and on that group's one task. */
export interface Parts {
  job?: object
  group?: object
  task?: object
}

export const TASK = { Name: 't', Driver: 'exec' }

export const VOLUME = {
  Name: 'v',
  Type: 'csi',
  Source: 's',
  AccessMode: 'single-node-writer',
  AttachmentMode: 'file-system',
}

/** The least that Nomad accepts as a job. No node is in its datacenter, so nothing runs. */
export function idleJob(id: string | null, { job, group, task }: Parts = {}): { Job: any } {
  const groups = [{ Name: 'g', Tasks: [{ ...TASK, ...task }], ...group }]
  return { Job: { ID: id, Datacenters: ['nowhere'], TaskGroups: groups, ...job } }
}

/** A job that real nodes can run, without a deployment. */
export function sleepingJob(id: string, { job, group, task }: Parts = {}): { Job: any } {
  return idleJob(id, {
    job: { Datacenters: ['dc1'], ...job },
    group: { Update: { MaxParallel: 0 }, ...group },
    task: { Config: { command: '/bin/sleep', args: ['3600'] }, Resources: { CPU: 20, MemoryMB: 32 }, ...task },
  })
}

export function constraint(LTarget: string, Operand: string, RTarget = '') {
  return { LTarget, Operand, RTarget }
}

/** Registers a job, and waits until the scheduler has dealt with it. */
export async function register(nomad: Session, body: object): Promise<any> {
  const reply = await nomad.call('PUT /v1/jobs', body)
  await evaluated(nomad, reply.EvalID)
  return reply
}

export async function evaluated(nomad: Session, id: string): Promise<void> {
  if (id === '') return
  await nomad.until('the evaluation', async () => (await nomad.call(`GET /v1/evaluation/${id}`)).Status !== 'pending')
}

export async function running(nomad: Session, id: string, count: number): Promise<void> {
  await nomad.until(`${id} to run`, async () => {
    const allocations: any[] = await nomad.call(`GET /v1/job/${id}/allocations`)
    return allocations.filter(({ ClientStatus }) => ClientStatus === 'running').length === count
  })
}
