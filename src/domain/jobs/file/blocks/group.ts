import * as hcl from '../schema.ts'
import { placement, spreads } from './placement.ts'
import { migrate, reschedule, restart, update } from './policies.ts'
import { networks } from './resources.ts'
import { groupScaling } from './scaling.ts'
import { consul, services } from './service.ts'
import { handDown, secrets, tasks, vault } from './task.ts'

const { block, bool, duration, int, label, many, named, one, optional, string, strings } = hcl

const volume = block({
  AccessMode: string,
  AttachmentMode: string,
  MountOptions: one(block({ FSType: string, MountFlags: strings })),
  Name: label,
  PerAlloc: bool,
  ReadOnly: bool,
  Source: string,
  Sticky: bool,
  Type: string,
})

const disconnect = block({
  LostAfter: optional(duration),
  Reconcile: optional(string, 'best_score'),
  Replace: optional(bool, true),
  StopOnClientAfter: optional(duration),
})

const ephemeralDisk = block({
  Migrate: optional(bool, false),
  SizeMB: named('size', optional(int, 300)),
  Sticky: optional(bool, false),
})

export const group = block(
  {
    ...placement,
    Consul: consul,
    Count: optional(int),
    Disconnect: one(disconnect),
    EphemeralDisk: one(ephemeralDisk, { usuallyPresent: true }),
    MaxClientDisconnect: optional(duration),
    Meta: hcl.stringMapOrArgument,
    Migrate: migrate,
    Name: label,
    Networks: networks,
    PreventRescheduleOnLost: optional(bool),
    ReschedulePolicy: named('reschedule', reschedule),
    RestartPolicy: named('restart', restart),
    Scaling: groupScaling,
    Services: services,
    ShutdownDelay: optional(duration),
    Spreads: spreads,
    StopAfterClientDisconnect: optional(duration),
    Tasks: tasks,
    Update: update,
    Volumes: many('volume', volume),
    secrets,
    vault: many('vault', vault),
  },
  {
    finish(struct, written) {
      struct.Volumes = hcl.byName(struct.Volumes)
      handDown(struct, hcl.structsIn(struct.Tasks), written)
    },
    canonicalize(struct) {
      const [scaling] = hcl.structsIn(struct.Scaling)
      struct.Count ??= scaling?.Min ?? 1
      if (scaling) scaling.Min ??= struct.Count
    },
  },
)
