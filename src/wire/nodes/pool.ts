import type { Draft } from '../../domain/acl/records.ts'
import { DEFAULT_IDENTITY_TTL, type NodePool } from '../../domain/nodes/pool.ts'
import { unlicensedScheduler } from '../../domain/refusals/node-pools.ts'
import { formatDuration } from '../../lang/duration.ts'
import { compareBytes } from '../../lang/go-text.ts'
import { described, embedded, goNamed, int64, map, nullable, string, struct, type Of } from '../../lang/shape/shape.ts'
import { stampFields, stampOf } from '../acl/stamp.ts'
import { lenientDuration } from '../durations.ts'

const fields = {
  Name: described(string, 'Up to 128 letters, digits, hyphens and underscores', 'fast'),
  Description: string,
  Meta: map(string),
  SchedulerConfiguration: described(
    nullable(struct('structs.NodePoolSchedulerConfiguration', {})),
    'Nomad Enterprise only: refused when set',
  ),
}

export const nodePoolRequestShape = goNamed(
  'struct { NodeIdentityTTL interface {}; *structs.Alias }',
  struct('', {
    ...embedded('Alias', fields),
    NodeIdentityTTL: described(lenientDuration, 'Nanoseconds, or a duration. Default: 24h', '24h'),
  }),
)

export const nodePoolShape = struct('structs.NodePool', {
  ...fields,
  ...stampFields,
  Hash: nullable(stampFields.Hash),
  NodeIdentityTTL: int64,
})

export function nodePoolOf(body: Of<typeof nodePoolRequestShape>): Draft<NodePool> {
  if (body.SchedulerConfiguration) throw unlicensedScheduler()
  const identityTtl = body.NodeIdentityTTL || DEFAULT_IDENTITY_TTL
  return { name: body.Name, description: body.Description, meta: body.Meta, identityTtl, isDeclared: true }
}

export function nodePoolReply(pool: NodePool): Of<typeof nodePoolShape> {
  const { name, description, meta, identityTtl } = pool
  const sortedMeta = Object.entries(meta ?? {}).sort(([a], [b]) => compareBytes(a, b))
  const stamp = stampOf(pool, [name, description, formatDuration(identityTtl), ...sortedMeta.flat()])
  return {
    CreateIndex: stamp.CreateIndex,
    Description: description,
    Hash: pool.isDeclared ? stamp.Hash : null,
    Meta: meta,
    ModifyIndex: stamp.ModifyIndex,
    Name: name,
    NodeIdentityTTL: identityTtl,
    SchedulerConfiguration: null,
  }
}
