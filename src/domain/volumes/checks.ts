// What Nomad checks of a volume's definition, before and after it asks the plugin.
import { combined, type Refusal } from '../refusal.ts'
import { capabilityMismatch, invalidFields, unknownAccessMode, unknownAttachmentMode } from '../refusals/volumes.ts'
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

/** Nomad holds a block-device capability against all that the plugin confirms, and stops at the first to fail. */
export function unconfirmed(requested: readonly Capability[], confirmed: readonly Capability[]): Refusal | undefined {
  const problems = requested
    .filter(({ attachmentMode }) => attachmentMode === 'block-device')
    .map((block) => confirmed.flatMap((other) => differenceOf(block, other) ?? []))
    .find((found) => found.length > 0)
  return problems && combined(problems.map(capabilityMismatch)).prefixed('volume capability validation failed: ')
}

function differenceOf(requested: Capability, confirmed: Capability): string | undefined {
  const spelled = ({ accessMode }: Capability): string => accessMode.toUpperCase().replaceAll('-', '_')
  if (requested.accessMode !== confirmed.accessMode) {
    return `requested access mode ${spelled(requested)}, got ${spelled(confirmed)}`
  }
  if (confirmed.attachmentMode === 'block-device') return undefined
  return "'file-system' access type was not requested but was validated by the controller"
}
