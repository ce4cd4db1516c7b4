// What tells one storage driver from another. driver/simulated/ acts on these tables, and knows no driver by name.
import type { ACCESS_MODES, ATTACHMENT_MODES, StringMap } from '../../volumes/volume.ts'
import type { ControllerCapability, NodeCapability } from '../capabilities.ts'
import type { GrpcCode, Rpc } from '../grpc.ts'
import type { Rule } from './rules.ts'

export const MIB = 2 ** 20
export const GIB = 2 ** 30

/**
 * A text with placeholders: `{name}`, `{volume}`, `{zone}` and the like are facts of the call, and `{param:KEY}` is
 * one of its parameters. `{hex:17}`, `{digits:9}` and `{uuid}` are made up. driver/simulated/templates.ts has them all.
 */
export type Template = string

export type ErrorText = readonly [code: GrpcCode, text: Template]

type AccessMode = (typeof ACCESS_MODES)[number]
type AttachmentMode = (typeof ATTACHMENT_MODES)[number]

/** Refuses a capability that meets all of its conditions. */
export interface ModeRule {
  access?: readonly AccessMode[]
  attachment?: AttachmentMode
  /** A file system type is given, and is none of these. */
  fsTypeOtherThan?: readonly string[]
  /** The request has both attachment modes. */
  isMixed?: true
  /** Either lifts the rule. Such a rule holds only when a volume is created. */
  unless?: { hasSource?: true; parameter?: readonly [key: string, value: string] }
  error: ErrorText
}

/** What a repeated name's request is compared in. `minimum` and `range` ask only that the volume's size fits. */
export type Aspect = 'minimum' | 'range' | 'size' | 'source' | 'parameters' | 'capabilities' | 'topology'

/** What a plugin's task runs. */
export interface Program {
  /** Or its command, where it has no image. */
  image: string
  args: string[]
  /** The texts of its templates, which may hold secrets. */
  templates: string[]
}

export interface Profile {
  /** The defaults of the plugin's options. */
  options: {
    provider: string
    version: string
    capabilities: readonly ControllerCapability[]
    nodeCapabilities: readonly NodeCapability[]
    maxVolumes?: number
    topology?: StringMap
    snapshotsReadyAfter?: string
    /** Default: true. */
    mounts?: boolean
  }
  /** Picks the profile for a task. `fits` is for an image that serves several kinds of storage. */
  detect?: { image: RegExp; fits?(program: Program, pluginId: string): boolean }
  /**
   * Takes any external ID for a disk that was made elsewhere, lists a disk's nodes whatever its capabilities, and
   * restores a snapshot that `snapshotsReady` holds back.
   */
  isLenient?: true

  ids: {
    volume: Template
    snapshot?: Template
    /** The forms that take their place where the request has all these parameters. The first that fits counts. */
    variants?: readonly { parameters: readonly string[]; volume?: Template; snapshot?: Template }[]
    /** Default: the node's name. */
    node?: Template
    /** A node's name that is of this form is its ID already. */
    nodeForm?: RegExp
    volumeForm?: RegExp
    nameForm?: RegExp
    /** Deleting a volume whose ID is of this form succeeds, and leaves its data. */
    keptForm?: RegExp
  }

  /** The segment that places a volume, and other names that a request may give it. `any` takes a topology whole. */
  zoneKeys?: readonly [string, ...string[]] | 'any'

  sizes: {
    /** Where no minimum is given. A lower maximum caps it, unless the driver never looks at one. */
    default: number
    /** A maximum alone is the size. */
    fillsLimit?: true
    least?: number
    /** Sizes are rounded up to this, or below it to `smallUnit`. */
    unit?: number
    smallUnit?: number
    /** A lower maximum counts as none. */
    leastLimit?: number
    /** Rounding may pass the maximum. */
    roundsPastLimit?: true
    /** Creating a volume reports its size as 0. */
    isHidden?: true
    /** Where growing needs a step on the node. */
    growsOnNode?: readonly AttachmentMode[]
  }

  modes?: readonly ModeRule[]
  /** Validation confirms no other access mode. */
  confirms?: readonly AccessMode[]
  /** Validation refuses an unsupported mode, where others merely leave it unconfirmed. */
  refusesUnconfirmed?: true
  /** Which of these must be multi-node for a second node to get a disk: as it was created, and as it is asked for. */
  sharing?: readonly ('disk' | 'request')[]
  repeatMustMatch: readonly Aspect[]

  parameters?: {
    ignoresCase?: true
    /** Any one of `keys` will do. */
    required?: readonly { keys: readonly [string, ...string[]]; text: string }[]
    /** For `unknownParameter`. A key with `*` is a pattern, and keeps its case. */
    known?: readonly string[]
    knownForSnapshots?: readonly string[]
    values?: Record<string, RegExp>
    pairs?: readonly (readonly [string, string])[]
    /** To give one of these values is the same as to leave the key out. */
    defaults?: StringMap
  }

  secrets?: {
    /** The text for each key that is missing, and for a call with no secret at all. */
    required: Record<string, string>
    none: string
    calls: Partial<Record<Rpc, GrpcCode>>
  }

  contexts?: {
    /** The parameters that a new volume's context repeats, and what it holds beside them. */
    echoes?: 'all' | readonly string[]
    volume?: Record<string, Template>
    publish?: Record<string, Template>
    /** The keys that a mount needs, of the volume's context and of the publish context, with the text for each. */
    needed?: Record<string, string>
    neededFromPublish?: Record<string, string>
    /** For `unknownContext`. */
    known?: readonly string[]
  }

  lists?: { leastSnapshotPage?: number; hasOneVolumePage?: true }
  deletesSnapshotsWithVolume?: true

  /** A rule that is left out is not checked, unless every plugin has it: see `COMMON_ERRORS`. */
  errors: Partial<Record<Rule, ErrorText>>
}

/** The rules that every plugin has. A profile can give them other words. */
export const COMMON_ERRORS = {
  repeatedName: ['ALREADY_EXISTS', 'volume {name} exists with another {key}'],
  tooLarge: ['OUT_OF_RANGE', 'the size is too large'],
  poolFull: ['RESOURCE_EXHAUSTED', 'not enough capacity: {bytes} bytes requested, {free} bytes available'],
  unknownDisk: ['NOT_FOUND', 'volume {volume} not found'],
  unknownSnapshot: ['NOT_FOUND', 'snapshot {snapshot} not found'],
  snapshotNotReady: ['FAILED_PRECONDITION', 'snapshot {snapshot} is not ready to use'],
  repeatedSnapshotName: ['ALREADY_EXISTS', 'snapshot {name} exists for another volume'],
  badToken: ['ABORTED', 'invalid starting token {key}'],
} as const satisfies Profile['errors']

export const READERS = ['single-node-reader-only', 'multi-node-reader-only'] as const
export const MULTI_NODE = ['multi-node-reader-only', 'multi-node-single-writer', 'multi-node-multi-writer'] as const

/** What Kubernetes adds to the parameters, and several drivers therefore accept from anyone. */
export const KUBERNETES_PARAMETERS = ['pvc/name', 'pvc/namespace', 'pv/name'].map((key) => `csi.storage.k8s.io/${key}`)
