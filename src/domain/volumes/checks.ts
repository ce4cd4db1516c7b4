// What Nomad checks of a volume's definition, before and after it asks the plugin.
import { combined, type Refusal } from '../refusal.ts'
import {
  capabilityMismatch,
  invalidFields,
  otherCapabilityConfirmed,
  unknownAccessMode,
  unknownAttachmentMode,
} from '../refusals/volumes.ts'
import type { MountOptions } from './mount-options.ts'
import { ACCESS_MODES, ATTACHMENT_MODES, isEmptyMap, type Capability, type Topology, type Volume } from './volume.ts'

export function checkFields({ id, pluginId, snapshotId, cloneId, capabilities, requestedTopologies }: Volume): void {
  const problems = [
    ...(id ? [] : ['missing volume id']),
    ...(pluginId ? [] : ['missing plugin id']),
    ...(snapshotId && cloneId ? ['only one of snapshot_id and clone_id is allowed'] : []),
    ...(capabilities.length > 0 ? [] : ['must include at least one capability block']),
    ...withoutSegments(requestedTopologies?.required).map(() => 'required topology is missing segments field'),
    ...withoutSegments(requestedTopologies?.preferred).map(() => 'preferred topology is missing segments field'),
  ]
  if (problems.length > 0) throw invalidFields(problems)
}

function withoutSegments(topologies: (Topology | null)[] | null | undefined): unknown[] {
  return (topologies ?? []).filter((topology) => topology !== null && isEmptyMap(topology.segments))
}

export function unknownMode(capabilities: readonly Capability[]): Refusal | undefined {
  for (const { accessMode, attachmentMode } of capabilities) {
    if (!ATTACHMENT_MODES.some((mode) => mode === attachmentMode)) return unknownAttachmentMode(attachmentMode)
    if (!ACCESS_MODES.some((mode) => mode === accessMode)) return unknownAccessMode(accessMode)
  }
  return undefined
}

type Confirmed = Capability & { mountOptions: MountOptions | null }

/**
 * A file-system capability needs one match among those that the plugin confirms. Nomad holds a block-device one against
 * all of them. It stops at the first to fail.
 */
export function unconfirmed(requested: readonly Capability[], confirmed: readonly Confirmed[]): Refusal | undefined {
  for (const capability of requested) {
    const problems = confirmed.flatMap((other) => differenceOf(capability, other) ?? [])
    const isBlock = capability.attachmentMode === 'block-device'
    if (problems.length === 0 || (!isBlock && problems.length < confirmed.length)) continue
    const refusals = problems.map(isBlock && requested.length > 1 ? capabilityMismatch : otherCapabilityConfirmed)
    return combined(refusals).prefixed('volume capability validation failed: ')
  }
  return undefined
}

function differenceOf(requested: Capability, confirmed: Confirmed): string | undefined {
  const spelled = ({ accessMode }: Capability): string => accessMode.toUpperCase().replaceAll('-', '_')
  if (confirmed.accessMode && requested.accessMode !== confirmed.accessMode) {
    return `requested access mode ${spelled(requested)}, got ${spelled(confirmed)}`
  }
  if (requested.attachmentMode !== confirmed.attachmentMode) {
    return `'${confirmed.attachmentMode}' access type was not requested but was validated by the controller`
  }
  // Nomad asks for no type.
  const fsType = confirmed.mountOptions?.fsType
  return fsType ? `requested filesystem type , got ${fsType}` : undefined
}
