import type { Session } from '../../harness/scenario.ts'
import { port } from '../room/_room.ts'

export const MISSING_ID = '00000000-0000-4000-8000-000000000009'
export const NETWORK = {
  Networks: [{ ReservedPorts: [port('db', { Value: 5432, To: 1 }), port('db-admin', { Value: 5433 })] }],
}

export const service = (Name: string, PortLabel = '', fields = {}) => ({
  Name,
  PortLabel,
  Provider: 'nomad',
  ...fields,
})

/** Waits until the job has so many registrations. */
export function untilRegistered(nomad: Session, id: string, count: number): Promise<any[]> {
  return nomad.until(`job ${id} to have ${count} services`, async () => {
    const registrations = await nomad.call(`GET /v1/job/${id}/services`)
    return registrations.length === count ? registrations : undefined
  })
}

/** A task beside the one that mounts. The rig runs the script; the emulator needs an exit rule that says the same. */
export const scripted = (Name: string, script: string, fields = {}) => ({
  Name,
  Driver: 'raw_exec',
  Config: { command: '/bin/sh', args: ['-c', script] },
  VolumeMounts: null,
  ...fields,
})

export async function addExitRule(nomad: Session, rule: object) {
  if (!nomad.target.isReal) await nomad.call('POST /_mock/exits', rule)
}
