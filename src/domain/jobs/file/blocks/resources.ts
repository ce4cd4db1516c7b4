// What a task and a Connect sidecar's task have in common, and networks.
import * as hcl from '../schema.ts'
import { placement } from './placement.ts'

const { block, bool, duration, int, label, many, named, one, optional, string, strings, usually } = hcl

const port = block({ HostNetwork: string, IgnoreCollision: bool, Label: label, To: int, Value: named('static', int) })

export const networks = many(
  'network',
  block(
    {
      CIDR: string,
      CNI: one(block({ Args: { kind: 'argument', read: hcl.orNull(hcl.readStringMap), unset: null } })),
      DNS: one(block({ Options: strings, Searches: strings, Servers: strings })),
      Device: string,
      DynamicPorts: many('port', port),
      Hostname: string,
      IP: string,
      MBits: named('mbits', optional(int)),
      Mode: string,
      ReservedPorts: many('reserved_ports', port),
    },
    {
      // A `port` block that has a `static` is a reserved one. Any such block displaces those of `reserved_ports`.
      finish(network) {
        const ports = hcl.structsIn(network.DynamicPorts)
        if (ports.length === 0) return
        network.ReservedPorts = hcl.nullIfEmpty(ports.filter(({ Value }) => Number(Value) > 0))
        network.DynamicPorts = hcl.nullIfEmpty(ports.filter(({ Value }) => Number(Value) <= 0))
      },
    },
  ),
)

export const resources = one(
  block(
    {
      CPU: optional(int),
      Cores: optional(int),
      Devices: many('device', block({ ...placement, Count: optional(hcl.integer(64, false), 1), Name: label })),
      DiskMB: named('disk', optional(int)),
      IOPS: optional(int),
      MemoryMB: named('memory', optional(int, 300)),
      MemoryMaxMB: named('memory_max', optional(int)),
      NUMA: one(block({ Affinity: usually(string, 'none'), Devices: hcl.droppingEmpty(strings) })),
      Networks: networks,
      SecretsMB: named('secrets', optional(int)),
    },
    {
      canonicalize(asked) {
        asked.CPU ??= asked.Cores === null ? 100 : 0
        asked.Cores ??= 0
      },
    },
  ),
  { usuallyPresent: true },
)

const logConfig = block({
  Disabled: optional(bool, false),
  Enabled: optional(bool),
  MaxFileSizeMB: named('max_file_size', optional(int, 10)),
  MaxFiles: optional(int, 10),
})
export const logs = named('logs', one(logConfig, { usuallyPresent: true }))

export const volumeMounts = many(
  'volume_mount',
  block({
    Destination: optional(string),
    PropagationMode: optional(string, 'private'),
    ReadOnly: optional(bool, false),
    SELinuxLabel: named('selinux_label', optional(string, '')),
    Volume: optional(string),
  }),
)

export const identity = block({
  Audience: named('aud', strings),
  ChangeMode: string,
  ChangeSignal: string,
  Env: bool,
  File: bool,
  Filepath: string,
  Name: string,
  ServiceName: string,
  TTL: duration,
})
