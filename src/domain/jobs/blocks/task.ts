import { posix } from 'node:path'
import {
  anything,
  bool,
  converted,
  counter,
  int,
  list,
  nullable,
  string,
  struct,
  type Of,
} from '../../../lang/shape/shape.ts'
import { blocks, duration, emptyAs, ignored, labels, mapOf, SECOND, strings, unsetAs } from './fields.ts'
import { network } from './network.ts'
import { affinity, constraint } from './placement.ts'

const signal = converted(string, (name) => name.toUpperCase())

const device = struct('api.RequestedDevice', {
  Name: string,
  Count: unsetAs(counter, 1),
  Constraints: blocks(constraint),
  Affinities: blocks(affinity),
})

export const resources = converted(
  struct('api.Resources', {
    CPU: nullable(int),
    Cores: nullable(int),
    MemoryMB: unsetAs(int, 300),
    MemoryMaxMB: int,
    DiskMB: ignored(int, 0),
    SecretsMB: int,
    IOPS: int,
    Networks: blocks(network),
    Devices: blocks(device),
    NUMA: nullable(struct('api.NUMAResource', { Affinity: emptyAs(string, 'none'), Devices: strings })),
  }),
  (asked) => ({ ...asked, CPU: asked.CPU ?? (asked.Cores === null ? 100 : 0), Cores: asked.Cores ?? 0 }),
)
export type Resources = Of<typeof resources>

export const logConfig = struct('api.LogConfig', {
  MaxFiles: unsetAs(int, 10),
  MaxFileSizeMB: unsetAs(int, 10),
  Disabled: bool,
})

const changeScript = struct('api.ChangeScript', {
  Command: string,
  Args: list(string),
  Timeout: unsetAs(duration, 5 * SECOND),
  FailOnError: bool,
})

export const template = converted(
  struct('api.Template', {
    SourcePath: string,
    DestPath: string,
    EmbeddedTmpl: string,
    ChangeMode: unsetAs(string, 'restart'),
    ChangeScript: nullable(changeScript),
    ChangeSignal: nullable(signal),
    Once: bool,
    Splay: unsetAs(duration, 5 * SECOND),
    Perms: unsetAs(string, '0644'),
    Uid: nullable(int),
    Gid: nullable(int),
    LeftDelim: unsetAs(string, '{{'),
    RightDelim: unsetAs(string, '}}'),
    Envvars: bool,
    VaultGrace: duration,
    Wait: nullable(struct('api.WaitConfig', { Min: nullable(duration), Max: nullable(duration) })),
    ErrMissingKey: bool,
  }),
  (block) => ({ ...block, ChangeSignal: block.ChangeSignal ?? (block.ChangeMode === 'signal' ? 'SIGHUP' : '') }),
)
export type Template = Of<typeof template>

export const artifact = converted(
  struct('api.TaskArtifact', {
    GetterSource: string,
    GetterOptions: labels,
    GetterHeaders: labels,
    GetterMode: unsetAs(string, 'any'),
    GetterInsecure: bool,
    RelativeDest: nullable(string),
    Chown: bool,
  }),
  (block) => {
    const file = block.GetterMode === 'file' ? posix.basename(block.GetterSource) : ''
    return { ...block, RelativeDest: block.RelativeDest ?? `local/${file}` }
  },
)
export type Artifact = Of<typeof artifact>

export const identity = struct('api.WorkloadIdentity', {
  Name: emptyAs(string, 'default'),
  Audience: strings,
  ChangeMode: string,
  ChangeSignal: signal,
  Env: bool,
  File: bool,
  Filepath: string,
  ServiceName: string,
  TTL: duration,
})
export type Identity = Of<typeof identity>

export const lifecycle = struct('api.TaskLifecycle', { Hook: string, Sidecar: bool })

export const action = struct('api.Action', { Name: string, Command: string, Args: strings })

export const secret = struct('api.Secret', {
  Name: string,
  Provider: string,
  Path: string,
  Config: mapOf(anything),
  Env: labels,
})
export type Secret = Of<typeof secret>

export const consul = struct('api.Consul', {
  Namespace: string,
  Cluster: emptyAs(string, 'default'),
  Partition: string,
})
