import { described, object, oneOf, string, time, type Of } from '../../lang/shape/shape.ts'

export const hazardShape = object(
  {
    kind: oneOf(['snapshot under a writer', 'data lost', 'two writers']),
    volume: described(string, 'The source of the copy, the volume that the data was written to, or the second writer'),
    namespace: string,
    time: described(time, 'By the emulated clock'),
    reason: string,
  },
  'Hazard',
)

/** Something that put data at risk. It may have been meant, as in a teardown. */
export type Hazard = Of<typeof hazardShape>
