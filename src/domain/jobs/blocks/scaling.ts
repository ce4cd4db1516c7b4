// A `scaling` block: the limits of `nomad job scale`, and what an autoscaler goes by.
import { anything, bool, counter, int64, map, nullable, string, struct, type Of } from '../../../lang/shape/shape.ts'
import { emptyAs, ignored, unsetAs } from './fields.ts'

const fields = {
  CreateIndex: ignored(counter, 0),
  Enabled: unsetAs(bool, true),
  ID: ignored(string, ''),
  Max: unsetAs(int64, -1),
  ModifyIndex: ignored(counter, 0),
  Policy: map(anything),
  Target: map(string),
  Type: emptyAs(string, 'horizontal'),
}

export const scalingPolicy = struct('structs.ScalingPolicy', { ...fields, Min: int64 })
export type ScalingPolicy = Of<typeof scalingPolicy>

export const submittedScalingPolicy = struct('api.ScalingPolicy', { ...fields, Min: nullable(int64) })
