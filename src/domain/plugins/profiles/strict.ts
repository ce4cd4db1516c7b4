import { matching } from './forms.ts'
import type { Profile } from './profile.ts'
import { sim } from './sim.ts'

const NAME = matching(/^[\P{Cc}\t\n\r]*$/u, 'free of control characters other than tabs and line ends')

/** The CSI specification, to the letter. */
export const strict: Profile = {
  options: { ...sim.options, provider: 'strict.csi.example.com', mounts: true },
  checksProtocol: true,
  ids: { volume: '{hex:24}', snapshot: '{hex:24}', nameForm: NAME, snapshotNameForm: NAME },
  zoneKeys: 'any',
  sizes: sim.sizes,
  sharing: ['disk', 'request'],
  repeatMustMatch: ['range', 'source', 'parameters', 'capabilities', 'topology'],
  limits: { name: 128, map: 4096, secretKey: matching(/^[\w.-]+$/, 'made of letters, digits, "-", "_" and "."') },
  contexts: sim.contexts,
  errors: {
    badName: ['INVALID_ARGUMENT', 'the name has a control character'],
    longName: ['INVALID_ARGUMENT', 'the name is longer than 128 bytes'],
    largeMap: ['INVALID_ARGUMENT', 'the size of the {key} exceeds 4 KiB'],
    badSecretKey: ['INVALID_ARGUMENT', 'the key of a secret has an invalid character'],
    unsupportedTopology: ['INVALID_ARGUMENT', 'accessibility_requirements need VOLUME_ACCESSIBILITY_CONSTRAINTS'],
    exceedsCapabilities: ['FAILED_PRECONDITION', 'volume {volume} supports only {modes}'],
    unsupportedSource: ['INVALID_ARGUMENT', 'the content source is not supported'],
    negativeSize: ['INVALID_ARGUMENT', 'the capacity range must not be negative'],
    limitTooLow: ['OUT_OF_RANGE', '{bytes} bytes exceed the limit'],
    limitBelowSource: ['OUT_OF_RANGE', 'the source has {sourceBytes} bytes'],
    unknownDiskAtRegister: ['NOT_FOUND', 'volume {volume} not found'],
    unknownDiskAtMount: ['NOT_FOUND', 'volume {volume} not found'],
    deleteAttached: ['FAILED_PRECONDITION', 'volume {volume} is attached'],
    unknownNode: ['NOT_FOUND', 'node {node} not found'],
    secondNode: ['FAILED_PRECONDITION', 'volume {volume} is published at node {nodes}'],
    nodeFull: ['RESOURCE_EXHAUSTED', 'node {node} holds as many volumes as it can'],
    readOnlyAttach: ['INVALID_ARGUMENT', 'readonly must be false without PUBLISH_READONLY'],
    attachedOtherwise: ['ALREADY_EXISTS', 'volume {volume} is published at node {node} as {modes}'],
    wrongContext: ['INVALID_ARGUMENT', 'volume_context does not match that of volume {volume}'],
  },
}
