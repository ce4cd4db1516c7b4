// What the scenarios in this folder arrange before they look.
import { claimJob } from '../../../support/jobs.ts'
import { volumeBody } from '../../../support/volumes.ts'
import type { Session } from '../../harness/scenario.ts'

export const MISSING_ID = '00000000-0000-4000-8000-00000000dead'

/** Nomad writes to an allocation once more when it has been healthy for ten seconds. */
export const HEALTHY_MS = 13_000

export async function addNamespaces(nomad: Session, ...names: string[]): Promise<void> {
  for (const Name of names) await nomad.call('PUT /v1/namespace', { Name })
}

export function addVolume(nomad: Session, id: string, fields: Record<string, unknown> = {}): Promise<unknown> {
  return nomad.call(`PUT /v1/volume/csi/${id}/create`, volumeBody(id, fields))
}

/** A job that claims nothing. */
export function plainJob(id: string, count = 1): { Job: any } {
  const { Job } = claimJob(id, '', { count })
  delete Job.TaskGroups[0].Volumes
  delete Job.TaskGroups[0].Tasks[0].VolumeMounts
  return { Job }
}

/** Runs a job of one allocation, and names that and its evaluation after it. */
export async function runJob(nomad: Session, id: string, namespace = 'default', job = plainJob(id)) {
  const { EvalID: evaluation } = await nomad.call(`PUT /v1/jobs?namespace=${namespace}`, job)
  const allocation = await untilAllocation(nomad, id, 'running', namespace)
  nomad.name(allocation, `allocation of ${id}`)
  nomad.name(evaluation, `evaluation of ${id}`)
  return { allocation, evaluation }
}

export function untilAllocation(nomad: Session, job: string, status: string, namespace = 'default'): Promise<string> {
  return nomad.until(`${job} to be ${status}`, async () => {
    const [{ ID, ClientStatus }] = await nomad.call(`GET /v1/job/${job}/allocations?namespace=${namespace}`)
    return ClientStatus === status && ID
  })
}

/** Lets what was sent before arrive. Round trips do that however busy the machine is, and a sleep does not. */
export async function catchUp(nomad: Session): Promise<void> {
  for (let trip = 0; trip < 3; trip++) await nomad.send('GET /v1/regions')
}

export function capabilityIn(namespace: string, capability: string): string {
  return `namespace "${namespace}" { capabilities = ["${capability}"] }`
}

/** A client token whose one policy has this name and these rules. */
export async function addToken(nomad: Session, Name: string, Rules: string): Promise<any> {
  await nomad.call(`PUT /v1/acl/policy/${Name}`, { Name, Rules })
  const token = await nomad.call('PUT /v1/acl/token', { Name, Type: 'client', Policies: [Name] })
  nomad.name(token.AccessorID, `token ${Name}`)
  return token
}

export const idOf = (item: any): string => item.ID ?? item.AccessorID ?? item.Name

/** Records which items a list holds, and not what they look like. */
export const idsOnly = { pick: (items: any[]) => items.map(idOf) }
