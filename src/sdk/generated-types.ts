// Written by `npm run generate` from the shapes of the controls and of a scenario.

export type PluginSettings = {
  /** split runs controllers apart; node has none. Default: monolith */
  type?: 'monolith' | 'split' | 'node'
  /** The driver to behave like. The other options override it. Default: sim */
  profile?: 'sim' | 'strict' | 'ebs' | 'efs' | 'gce-pd' | 'hetzner' | 'ceph-rbd' | 'nfs' | 'democratic-nfs' | 'democratic-iscsi' | 'rocketduck-nfs' | 'portworx'
  /** The name that the plugin reports */
  provider?: string
  /** The version that it reports */
  version?: string
  /** The controller's capabilities */
  capabilities?: Array<'CREATE_DELETE_VOLUME' | 'PUBLISH_UNPUBLISH_VOLUME' | 'LIST_VOLUMES' | 'GET_CAPACITY' | 'CREATE_DELETE_SNAPSHOT' | 'LIST_SNAPSHOTS' | 'CLONE_VOLUME' | 'PUBLISH_READONLY' | 'EXPAND_VOLUME' | 'LIST_VOLUMES_PUBLISHED_NODES' | 'VOLUME_CONDITION' | 'GET_VOLUME'>
  /** The nodes' capabilities */
  nodeCapabilities?: Array<'STAGE_UNSTAGE_VOLUME' | 'GET_VOLUME_STATS' | 'EXPAND_VOLUME' | 'VOLUME_CONDITION'>
  /** Whether STAGE_UNSTAGE_VOLUME is among those */
  stages?: boolean
  /** A call that carries secrets gets PERMISSION_DENIED unless these are among them */
  requiredSecrets?: Record<string, string>
  /** Volumes that one node can hold. 0 is no limit */
  maxVolumes?: number
  /** The segments that each node reports */
  topology?: Record<string, string>
  /** The context that a created volume gets */
  context?: Record<string, string>
  /** The size of the pool, such as 100GiB. Past it, RESOURCE_EXHAUSTED. Default: no limit */
  capacity?: number | string
  /** With false, no snapshot is ever ready. With true, each is at once */
  snapshotsReady?: boolean
  /** How long a snapshot takes on the emulated clock, such as 5m */
  snapshotsReadyAfter?: string
  /** Whether a failed NodeUnpublishVolume leaves a mount behind. Default: in all profiles but sim */
  mounts?: boolean
  /** Calls that always fail, by name */
  fail?: Partial<Record<'CreateVolume' | 'DeleteVolume' | 'ValidateVolumeCapabilities' | 'ListVolumes' | 'ControllerExpandVolume' | 'ControllerPublishVolume' | 'ControllerUnpublishVolume' | 'CreateSnapshot' | 'DeleteSnapshot' | 'ListSnapshots' | 'NodeStageVolume' | 'NodeUnstageVolume' | 'NodePublishVolume' | 'NodeUnpublishVolume' | 'NodeExpandVolume' | 'Probe' | 'GetPluginInfo' | 'GetPluginCapabilities' | 'ControllerGetCapabilities' | 'NodeGetCapabilities' | 'NodeGetInfo', {
    code: 'CANCELLED' | 'UNKNOWN' | 'INVALID_ARGUMENT' | 'DEADLINE_EXCEEDED' | 'NOT_FOUND' | 'ALREADY_EXISTS' | 'PERMISSION_DENIED' | 'RESOURCE_EXHAUSTED' | 'FAILED_PRECONDITION' | 'ABORTED' | 'OUT_OF_RANGE' | 'UNIMPLEMENTED' | 'INTERNAL' | 'UNAVAILABLE' | 'DATA_LOSS' | 'UNAUTHENTICATED'
    message?: string
  }>>
}

export type Disk = {
  /** Bytes, or a size such as 10GiB. Default: that of the profile's new volumes */
  capacity?: number | string
  /** What the list of external volumes shows as its VolumeContext */
  context?: Record<string, string>
}

export type NodeSettings = {
  /** The ID of a new node. Default: a generated one */
  id?: string
  /** Default: dc1 */
  datacenter?: string
  /** down means missed heartbeats, so with a lost_after the node turns disconnected. Default: ready */
  status?: 'ready' | 'down'
  /** The label that docker and podman put on mounts, such as z */
  selinux?: {
    label: string
  } | null
  /** What jobs know as ${node.class} */
  class?: string
  /** Its node pool, which is made if it does not exist. Default: default */
  pool?: string
  /** All of its static meta, which jobs know as ${meta.KEY} */
  meta?: Record<string, string>
  /** What jobs know as ${attr.KEY}, laid over the built-in ones. null takes one away, and driver.NAME adds a driver */
  attributes?: Record<string, string | null>
  /** Its size. Default: room for 10,000 tasks */
  resources?: {
    /** In MHz, over all cores. Default: 1600000 */
    cpu?: number
    /** Default: 16 */
    cores?: number
    /** In MB, as in a job, or as 8GiB. Default: 4TiB */
    memory?: number | string
    /** Likewise */
    disk?: number | string
  }
  /** How many it has of each device, by vendor/type/model */
  devices?: Record<string, number>
  /** The address of each network that a port's host_network may name */
  hostNetworks?: Record<string, string>
  /** The names that may follow cni/ in the mode of a network */
  cniNetworks?: Array<string>
  /** All of its static host volumes, by name */
  hostVolumes?: Record<string, {
    /** Only shown, never touched. Default: /srv/NAME */
    path?: string
    readOnly?: boolean
  }>
  /** All of its host volume plugins beside mkdir, by ID */
  hostPlugins?: Record<string, {
    /** The size that it reports, in bytes or as 10GiB. Default: the minimum that is asked for */
    capacity?: number | string
    /** Default: 1.0.0 */
    version?: string
  }>
}

export type PluginReport = {
  healthy?: boolean
  /** The plugin's own name for the node, which CSI calls carry */
  externalId?: string
  /** The segments that the node is in */
  topology?: Record<string, string> | null
}

export type ClaimRequest = {
  volume: string
  mode: 'read' | 'write'
  /** Default: default */
  namespace?: string
  /** A node's name or ID. Default: the first that can take the claim */
  node?: string
  /** Default: the mode in force, or the volume's first capability that fits */
  accessMode?: 'single-node-reader-only' | 'single-node-writer' | 'multi-node-reader-only' | 'multi-node-single-writer' | 'multi-node-multi-writer'
  /** Default: likewise */
  attachmentMode?: 'file-system' | 'block-device'
}

export type Exit = {
  /** A task's name. Default: the main tasks, which have no `lifecycle` block */
  task?: string
  /** The exit code. Default: 0 */
  code?: number
  /** What the task writes to its standard output. Default: nothing */
  stdout?: string
  /** The same for its standard error */
  stderr?: string
}

export type ExitRule = Exit & {
  /** A job's ID, or that of its parent. * matches anything */
  job: string
  /** Default: any */
  namespace?: string
  /** How long the task runs, such as 90s, or never. Default: 0s; with stopsAfter, never */
  after?: string
  /** How long the task takes to obey a stop. Its kill_timeout cuts that short. Default: no time */
  stopsAfter?: string
  /** How many starts it ends before it is gone. Default: all */
  times?: number
}

export type TokenRequest = {
  /** Its duty */
  preset: 'csi-provisioner' | 'csi-attacher' | 'csi-registrar' | 'csi-viewer'
  /** Default: `default` */
  namespace?: string
  /** The name of the one node for which the token may claim, release, detach and report */
  node?: string
}

export type Stub = {
  /** The path to answer, in which * matches anything */
  path: string
  /** Default: any */
  method?: 'GET' | 'PUT' | 'POST' | 'DELETE'
  /** Default: 200 */
  status?: number
  headers?: Record<string, string | number>
  /** A string is sent as text, and anything else as JSON. Default: none */
  body?: unknown
}

export type PresetToken = {
  accessor: string
  secret: string
  /** Its policy, in HCL */
  rules: string
}

export type LeastPrivilege = {
  /** HCL; empty when no request needed a right */
  rules: string
  /** The routes that were called, and that no policy can allow */
  management?: Array<string>
}

export type Mount = {
  task: string
  source: string
  destination: string
  /** Empty for a writable mount without a label */
  options: string
}

export type ClockReading = {
  /** The emulated time */
  now: string
  frozen: boolean
  /** Left out while there is none */
  lag?: string
  /** The next 20 pieces of background work, earliest first */
  due: Array<{
    time: string
    /** What happens then, and to what */
    what: string
  }>
}

export type StorageItem = {
  kind: 'disk' | 'snapshot'
  plugin: string
  /** Its ID in storage */
  id: string
  /** The name that Nomad created it by */
  name: string | null
  /** The volume that last named the disk, or that the snapshot was taken of */
  volume: string | null
  namespace: string | null
  /** What it was copied from, which may be gone */
  source: {
    kind: 'disk' | 'snapshot'
    id: string
  } | null
  /** Whose data it holds: the newest first, then what that was written on top of */
  data: Array<{
    /** The volume that it was written to. Null for a disk that no volume has named yet */
    volume: string | null
    namespace: string | null
    /** False once more has been written to that volume */
    isLatest: boolean
  }>
}

export type CallFault = {
  /** The CSI call to fail or slow down */
  rpc: 'CreateVolume' | 'DeleteVolume' | 'ValidateVolumeCapabilities' | 'ListVolumes' | 'ControllerExpandVolume' | 'ControllerPublishVolume' | 'ControllerUnpublishVolume' | 'CreateSnapshot' | 'DeleteSnapshot' | 'ListSnapshots' | 'NodeStageVolume' | 'NodeUnstageVolume' | 'NodePublishVolume' | 'NodeUnpublishVolume' | 'NodeExpandVolume' | 'Probe' | 'GetPluginInfo' | 'GetPluginCapabilities' | 'ControllerGetCapabilities' | 'NodeGetCapabilities' | 'NodeGetInfo'
  /** Only calls to this plugin */
  plugin?: string
  /** Only calls about this volume, by Nomad's ID, in which * matches anything */
  volume?: string
  /** Default: UNAVAILABLE, unless the fault is only a delay */
  code?: 'CANCELLED' | 'UNKNOWN' | 'INVALID_ARGUMENT' | 'DEADLINE_EXCEEDED' | 'NOT_FOUND' | 'ALREADY_EXISTS' | 'PERMISSION_DENIED' | 'RESOURCE_EXHAUSTED' | 'FAILED_PRECONDITION' | 'ABORTED' | 'OUT_OF_RANGE' | 'UNIMPLEMENTED' | 'INTERNAL' | 'UNAVAILABLE' | 'DATA_LOSS' | 'UNAUTHENTICATED'
  /** The plugin's own words */
  message?: string
  /** The call does its work, and then fails, as one that timed out may */
  takesEffect?: boolean
  /** Real time to wait first */
  delayMs?: number
  /** How many matches it lets pass first */
  skip?: number
  /** How often it strikes before it is gone. Default: always */
  times?: number
}

export type RouteFault = {
  /** The path to fail or slow down, in which * matches anything */
  path: string
  /** Only requests with this method */
  method?: 'GET' | 'PUT' | 'POST' | 'DELETE'
  /** Default: 500, unless the fault is only a delay */
  status?: number
  /** The reply, as text or JSON */
  body?: string | Record<string, unknown> | Array<unknown>
  /** Of the reply, such as Retry-After */
  headers?: Record<string, string | number>
  /** Closes the connection before or after the request takes effect */
  drop?: 'before' | 'after'
  /** Real time to wait first */
  delayMs?: number
  /** How many matches it lets pass first */
  skip?: number
  /** How often it strikes before it is gone. Default: always */
  times?: number
}

export type WrittenScenario = {
  $schema?: string
  /** Set before anything else is made */
  clock?: {
    /** The new time, such as 2030-01-01T00:00:00Z */
    set?: string
    /** How far to move forward, such as 90s, 2h or 7d */
    advance?: string
    /** Whether time stands still between moves */
    frozen?: boolean
    /** How long each piece of background work takes, such as 500ms. With 0s it is done by the reply */
    lag?: string
  }
  quirks?: Array<'detach-unknown-allocation' | 'unpublish-without-secrets' | 'claim-uses-anonymous-token' | 'snapshot-ignores-stored-secrets' | 'relabel-privileged-mounts' | 'docker-label-after-colon'> | {
    /** Nomad 1.11.3: volume detach always answers "Unknown allocation" */
    'detach-unknown-allocation'?: boolean
    /** Nomad 1.11.3: ControllerUnpublishVolume carries no secrets */
    'unpublish-without-secrets'?: boolean
    /** Nomad 0.11: a job's claim is checked against the anonymous policy */
    'claim-uses-anonymous-token'?: boolean
    /** Nomad 1.1.0: snapshot create sends only the request's secrets */
    'snapshot-ignores-stored-secrets'?: boolean
    /** The podman driver labels a privileged task's mounts too */
    'relabel-privileged-mounts'?: boolean
    /** The docker driver writes "ro:z", which is an invalid bind */
    'docker-label-after-colon'?: boolean
  }
  /** A count, or the nodes themselves. Default: 1 */
  nodes?: number | Array<string | NodeSettings & {
    name: string
  }>
  /** Beside sim, unless one is called that */
  plugins?: Array<string | PluginSettings & {
    id: string
    /** The socket of a real driver's controller, such as unix:///tmp/csi.sock */
    controller?: string
    /** The socket of a real driver's node plugin, by the node's name */
    nodes?: Record<string, string>
    /** Lets a reset unmount and delete what the emulator made in a real driver */
    disposable?: boolean
  }>
  namespaces?: Array<string | {
    name: string
    description?: string
    meta?: Record<string, string>
  }>
  /** A text is a file, and names the policy */
  policies?: Array<string | {
    name: string
    description?: string
    /** The policy, in HCL */
    rules?: string
    /** In place of rules: a policy file, relative to the scenario */
    file?: string
  }>
  roles?: Array<{
    name: string
    description?: string
    policies: Array<string>
  }>
  tokens?: Array<{
    secret: string
    name?: string
    /** Default: client */
    type?: 'client' | 'management'
    policies?: Array<string>
    roles?: Array<string>
    /** Adds the policy of this preset */
    preset?: 'csi-provisioner' | 'csi-attacher' | 'csi-registrar' | 'csi-viewer'
    /** The preset's namespace */
    namespace?: string
    /** The one node for which the token may act */
    node?: string
    /** Such as 1h */
    ttl?: string
  }>
  /** A text is a file */
  variables?: Array<string | {
    /** A spec of `nomad var put`, in HCL or JSON, relative to the scenario. Keys beside it win */
    file?: string
    /** Such as nomad/jobs/db */
    path?: string
    namespace?: string
    /** They are added to those of the file */
    items?: Record<string, string>
  }>
  /** What storage holds before Nomad hears of it */
  disks?: Array<Disk & {
    id: string
    /** Default: sim */
    plugin?: string
  }>
  /** Made in this order. A text is a file */
  volumes?: Array<string | {
    /** A volume spec in HCL, relative to the scenario. Keys beside it replace what it says */
    file?: string
    /** Default: csi */
    type?: 'csi' | 'host'
    id?: string
    /** Default: the ID. A host volume has a name only */
    name?: string
    namespace?: string
    /** Default: sim, or mkdir for a host volume */
    plugin?: string
    /** Its ID in storage */
    externalId?: string
    /** Register it instead of creating it. Default: whether it has an externalId or a hostPath */
    register?: boolean
    /** Bytes, or a size such as 5G or 10GiB */
    capacityMin?: number | bigint | string
    capacityMax?: number | bigint | string
    /** Default: single-node-writer */
    capabilities?: Array<{
      accessMode: 'single-node-reader-only' | 'single-node-writer' | 'multi-node-reader-only' | 'multi-node-single-writer' | 'multi-node-multi-writer' | 'single-node-single-writer' | 'single-node-multi-writer'
      /** Default: file-system */
      attachmentMode?: 'file-system' | 'block-device'
    }>
    mountOptions?: {
      fsType?: string
      mountFlags?: Array<string>
    }
    topologyRequest?: {
      required?: Array<Record<string, string>>
      preferred?: Array<Record<string, string>>
    }
    /** A snapshot to restore: its ID, such as snap-nightly, or its name in this scenario */
    snapshotId?: string
    /** A volume to copy: its external ID, such as vol-db, or its ID in this scenario */
    cloneId?: string
    parameters?: Record<string, string>
    context?: Record<string, string>
    secrets?: Record<string, string>
    /** A host volume's node, by name. Default: the first that fits */
    node?: string
    /** Only nodes in this pool get the host volume */
    pool?: string
    /** Only nodes that meet these get the host volume */
    constraints?: Array<{
      attribute: string
      /** Default: = */
      operator?: string
      value?: string
    }>
    /** A path on the node, to register as a host volume */
    hostPath?: string
  }>
  /** Each is taken as soon as its volume is made */
  snapshots?: Array<{
    name: string
    volume: string
    namespace?: string
    /** How long ago it was taken, such as 36h or 30d */
    age?: string
    parameters?: Record<string, string>
    secrets?: Record<string, string>
  }>
  claims?: Array<ClaimRequest>
  /** They apply to the scenario's own jobs too */
  exits?: Array<ExitRule>
  /** Job files, in HCL or JSON. A text is a file */
  jobs?: Array<string | {
    file: string
    /** Values for its variables, or the path of a variable file */
    variables?: Record<string, unknown> | string
    /** Replaces the job's own */
    namespace?: string
  }>
  stubs?: Array<Stub>
  /** They strike once the rest is in place */
  faults?: Array<{
    /** The CSI call to fail or slow down */
    rpc?: 'CreateVolume' | 'DeleteVolume' | 'ValidateVolumeCapabilities' | 'ListVolumes' | 'ControllerExpandVolume' | 'ControllerPublishVolume' | 'ControllerUnpublishVolume' | 'CreateSnapshot' | 'DeleteSnapshot' | 'ListSnapshots' | 'NodeStageVolume' | 'NodeUnstageVolume' | 'NodePublishVolume' | 'NodeUnpublishVolume' | 'NodeExpandVolume' | 'Probe' | 'GetPluginInfo' | 'GetPluginCapabilities' | 'ControllerGetCapabilities' | 'NodeGetCapabilities' | 'NodeGetInfo'
    /** Only calls to this plugin */
    plugin?: string
    /** Only calls about this volume, by Nomad's ID, in which * matches anything */
    volume?: string
    /** Default: UNAVAILABLE, unless the fault is only a delay */
    code?: 'CANCELLED' | 'UNKNOWN' | 'INVALID_ARGUMENT' | 'DEADLINE_EXCEEDED' | 'NOT_FOUND' | 'ALREADY_EXISTS' | 'PERMISSION_DENIED' | 'RESOURCE_EXHAUSTED' | 'FAILED_PRECONDITION' | 'ABORTED' | 'OUT_OF_RANGE' | 'UNIMPLEMENTED' | 'INTERNAL' | 'UNAVAILABLE' | 'DATA_LOSS' | 'UNAUTHENTICATED'
    /** The plugin's own words */
    message?: string
    /** The call does its work, and then fails, as one that timed out may */
    takesEffect?: boolean
    /** The path to fail or slow down, in which * matches anything */
    path?: string
    /** Only requests with this method */
    method?: 'GET' | 'PUT' | 'POST' | 'DELETE'
    /** Default: 500, unless the fault is only a delay */
    status?: number
    /** The reply, as text or JSON */
    body?: string | Record<string, unknown> | Array<unknown>
    /** Of the reply, such as Retry-After */
    headers?: Record<string, string | number>
    /** Closes the connection before or after the request takes effect */
    drop?: 'before' | 'after'
    /** Real time to wait first */
    delayMs?: number
    /** How many matches it lets pass first */
    skip?: number
    /** How often it strikes before it is gone. Default: always */
    times?: number
  }>
}
