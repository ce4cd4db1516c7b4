// What makes a host volume, or an update of one, invalid. Each check gives every fault, in Nomad's order.
import { parseInteger } from '../../lang/int64.ts'
import { isUuid } from '../../runtime/ids.ts'
import { faultsAmong } from '../acl/validate.ts'
import { comparesAllocations } from '../jobs/distinct.ts'
import type { Constraint } from '../jobs/job.ts'
import { requireReadablePatterns } from '../jobs/constraints.ts'
import { constraintProblems } from '../jobs/validate/placement.ts'
import { collect } from '../jobs/validate/problem.ts'
import type { Refusal } from '../refusal.ts'
import * as refuse from '../refusals/host-volumes.ts'
import { ATTACHMENT_MODES, type Capability, type StringMap } from '../volumes/volume.ts'
import { HOST_ACCESS_MODES, type HostVolume, type HostVolumeRequest } from './host-volume.ts'

export function requireValidVolume(request: HostVolumeRequest): void {
  const { id, name, requestedMin, requestedMax, capabilities, constraints } = request
  requireReadablePatterns(constraints ?? [])
  const faults = faultsAmong(
    id !== '' && !isUuid(id) && refuse.invalidId(id),
    name === '' && refuse.missingName(),
    requestedMax < requestedMin && refuse.maximumBelowMinimum(requestedMax, requestedMin),
    ...(capabilities ?? []).map(capabilityFault),
    ...(constraints ?? []).flatMap(constraintFaults),
  )
  if (faults.length > 0) throw refuse.invalidVolume(faults)
}

function capabilityFault(capability: Capability | null): Refusal | false {
  if (!capability) return refuse.nullCapability()
  const { accessMode, attachmentMode } = capability
  if (!ATTACHMENT_MODES.some((mode) => mode === attachmentMode)) {
    return refuse.invalidMode('attachment', attachmentMode, ATTACHMENT_MODES)
  }
  return (
    !HOST_ACCESS_MODES.some((mode) => mode === accessMode) &&
    refuse.invalidMode('access', accessMode, HOST_ACCESS_MODES)
  )
}

function constraintFaults(constraint: Constraint): Refusal[] {
  const problems = collect(constraintProblems(constraint)).map(({ text }) => text)
  return faultsAmong(
    problems.length > 0 && refuse.invalidConstraint(problems),
    comparesAllocations(constraint) && refuse.distinctConstraint(constraint.Operand),
  )
}

/** `inUse` is the refusal for the allocations that use the volume, if any do. */
export function requireValidUpdate(request: HostVolumeRequest, existing: HostVolume, inUse: Refusal | false): void {
  const { nodeId, pool, requestedMax } = request
  const faults = faultsAmong(
    inUse,
    nodeId !== '' && nodeId !== existing.nodeId && refuse.fixedField('node ID'),
    pool !== '' && pool !== existing.pool && refuse.fixedField('node pool'),
    requestedMax > 0 &&
      requestedMax < existing.capacity &&
      refuse.maximumBelowCapacity(requestedMax, existing.capacity),
  )
  if (faults.length > 0) throw refuse.invalidUpdate(existing.id, faults)
}

export function requireMkdirParameters(parameters: StringMap | null): void {
  for (const [key, value] of Object.entries(parameters ?? {})) {
    if (key === 'mode') {
      if (!/^[0-7]+$/.test(value)) throw refuse.badNumber(key, value, 'invalid syntax')
      if (parseInt(value, 8) >= 2 ** 32) throw refuse.badNumber(key, value, 'value out of range')
    } else if (key === 'uid' || key === 'gid') {
      if (!/^[+-]?\d+$/.test(value)) throw refuse.badNumber(key, value, 'invalid syntax')
      if (parseInteger(value, 64, true) === undefined) throw refuse.badNumber(key, value, 'value out of range')
    } else {
      throw refuse.unknownParameter(key)
    }
  }
}
