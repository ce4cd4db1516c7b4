// Steps that the host volume scenarios share.
import { EVERY_MODE, hostJob, hostVolumeBody } from '../../../support/host-volumes.ts'
import type { ClaimJobOptions } from '../../../support/jobs.ts'
import type { Session, StepOptions } from '../../harness/scenario.ts'

export const NOBODY = '00000000-0000-4000-8000-00000000dead'
export const CREATE = 'PUT /v1/volume/host/create'
export const REGISTER = 'PUT /v1/volume/host/register'

/** The folders of the machine that Nomad ran on. */
export const PATHS: StepOptions = {
  mask: [
    [/^\/\S*\/host_volumes\//, '<volumes>/'],
    [/(?<=^| )\/(\S+\/static|srv)\//, '<static>/'],
  ],
}

/** Waits until every node that is up lists the volumes that are on it, as they are now, and none that were deleted. */
export function untilReported(nomad: Session, deleted: string[] = []) {
  return nomad.until('the nodes to report their volumes', async () => {
    const [volumes, nodes]: any[][] = await Promise.all(
      ['volumes?type=host&namespace=*', 'nodes'].map((list) => nomad.call(`GET /v1/${list}`)),
    )
    const listed = nodes.flatMap(({ HostVolumes }) => Object.values<any>(HostVolumes))
    const isListed = (volume: any) => listed.some(({ ID, Name }) => ID === volume.ID && Name === volume.Name)
    return (
      volumes.every((volume) => volume.State === 'ready' && isListed(volume)) &&
      !listed.some(({ ID }) => deleted.includes(ID))
    )
  })
}

/** Gives its ID. It takes every access mode, unless `fields` say otherwise. */
export async function create(nomad: Session, name: string, fields?: Record<string, unknown>): Promise<string> {
  return (await nomad.call(CREATE, hostVolumeBody(name, { RequestedCapabilities: EVERY_MODE, ...fields }))).Volume.ID
}

export function run(nomad: Session, id: string, source: string, options?: ClaimJobOptions, fields?: object) {
  return nomad.call('PUT /v1/jobs', { Job: { ...hostJob(id, source, options).Job, ...fields } })
}

/** Waits until the job has no work under way. Gives its allocations that run, and why the others found no node. */
export function outcome(nomad: Session, id: string, namespace = 'default') {
  return nomad.until(`job ${id} to settle`, async () => {
    const evaluations: any[] = await nomad.call(`GET /v1/job/${id}/evaluations?namespace=${namespace}`)
    const allocations: any[] = await nomad.call(`GET /v1/job/${id}/allocations?namespace=${namespace}`)
    const isMoving = ({ ClientStatus, DesiredStatus }: any) =>
      ClientStatus === 'pending' || (ClientStatus === 'running' && DesiredStatus === 'stop')
    if (evaluations.some(({ Status, WaitUntil }) => Status === 'pending' && !WaitUntil) || allocations.some(isMoving))
      return
    const blocked = evaluations.find(({ Status }) => Status === 'blocked')
    return {
      running: allocations.filter(({ ClientStatus }) => ClientStatus === 'running'),
      filtered: blocked?.FailedTGAllocs.app.ConstraintFiltered ?? null,
    }
  })
}

/** With `expected`, real Nomad gets the time to run that many. */
export async function noteOutcome(nomad: Session, title: string, id: string, expected?: number) {
  if (expected) await nomad.until(title, async () => (await outcome(nomad, id)).running.length === expected)
  const { running, filtered } = await outcome(nomad, id)
  nomad.note(title, { running: running.map(({ Name, NodeID }) => `${Name} on ${NodeID}`).sort(), filtered })
  return running
}

/** Lets a job's tasks end before its records go, so that they hold no volume. */
export async function purge(nomad: Session, ...ids: string[]) {
  for (const id of ids) await nomad.call(`DELETE /v1/job/${id}`)
  for (const id of ids) await outcome(nomad, id)
  for (const id of ids) await nomad.call(`DELETE /v1/job/${id}?purge=true`)
}
