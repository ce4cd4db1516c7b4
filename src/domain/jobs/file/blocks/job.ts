import type { ScopedBlock } from '../../../../lang/hcl2/body.ts'
import { decodeBlock, emptied } from '../decode.ts'
import * as hcl from '../schema.ts'
import { group } from './group.ts'
import { placement, spreads } from './placement.ts'
import { migrate, reschedule, update } from './policies.ts'
import { handDown, secrets, tasks, vault } from './task.ts'

const { block, bool, constant, int, label, many, named, one, optional, string, strings, usually } = hcl

const region = block({
  Count: optional(int, 1),
  Datacenters: usually(strings, []),
  Meta: usually(hcl.stringMap, {}),
  Name: label,
  NodePool: string,
})

const multiregion = block({
  Regions: usually(many('region', region), []),
  Strategy: one(block({ MaxParallel: optional(int, 0), OnFailure: optional(string, '') }), { usuallyPresent: true }),
})

const periodic = block(
  {
    Enabled: optional(bool, true),
    ProhibitOverlap: optional(bool, false),
    Spec: named('cron', optional(string, '')),
    SpecType: constant(null, 'cron'),
    Specs: named('crons', usually(strings, [])),
    TimeZone: optional(string),
  },
  {
    finish(struct) {
      if (struct.Spec !== null || struct.Specs !== null) struct.SpecType = 'cron'
    },
    canonicalize(struct) {
      struct.TimeZone ||= 'UTC'
    },
  },
)

const ui = block({ Description: string, Links: many('link', block({ Label: string, URL: string })) })

/** What only a cluster sets. */
const state = {
  ...Object.fromEntries(
    ['CreateIndex', 'JobModifyIndex', 'ModifyIndex', 'Version'].map((key) => [key, constant(null, 0)]),
  ),
  ...Object.fromEntries(
    ['ConsulNamespace', 'NomadTokenID', 'ParentID', 'Status', 'StatusDescription', 'VaultNamespace'].map((key) => [
      key,
      constant(null, ''),
    ]),
  ),
  DispatchIdempotencyToken: constant(null),
  Dispatched: constant(false),
  Payload: constant(null),
  Stable: constant(null, false),
  Stop: constant(null, false),
  SubmitTime: constant(null),
  VersionTag: constant(null),
}

/** A task outside any group gets one of its own name. */
function finish(struct: hcl.Struct, written: ScopedBlock, canonical: boolean): void {
  struct.ID ??= struct.label ?? ''
  struct.Name ??= struct.label ?? ''
  const implied = hcl.structsIn(struct.tasks).map((task) => ({
    ...decodeBlock(group, emptied(written), canonical),
    Name: task.Name ?? '',
    Tasks: [task],
  }))
  const groups = [...implied, ...hcl.structsIn(struct.TaskGroups)]
  struct.TaskGroups = hcl.nullIfEmpty(groups)
  handDown(
    struct,
    groups.flatMap(({ Tasks }) => hcl.structsIn(Tasks)),
    written,
  )
}

export const job = block(
  {
    ...placement,
    ...state,
    AllAtOnce: optional(bool, false),
    Datacenters: strings,
    ID: optional(string),
    Meta: hcl.stringMapOrArgument,
    Migrate: migrate,
    Multiregion: one(multiregion),
    Name: optional(string),
    Namespace: optional(string, 'default'),
    NodePool: optional(string, ''),
    ParameterizedJob: named(
      'parameterized',
      one(block({ MetaOptional: strings, MetaRequired: strings, Payload: string })),
    ),
    Periodic: one(periodic),
    Priority: optional(int, 50),
    Region: optional(string, 'global'),
    Reschedule: reschedule,
    Spreads: spreads,
    TaskGroups: many('group', group),
    Type: optional(string, 'service'),
    UI: one(ui),
    Update: update,
    label,
    secrets,
    tasks,
    vault: one(vault),
  },
  { finish },
)
