import { described, object, oneOf, optional, string, type Of } from '../../lang/shape/shape.ts'

/** What storage holds and Nomad does not know of. */
export const leakShape = object(
  {
    kind: oneOf(['volume', 'attachment']),
    plugin: string,
    id: described(string, "The disk's external ID"),
    node: optional(
      string,
      "For an attachment: the node's name, or the plugin's own ID for one that Nomad does not know",
    ),
  },
  'Leak',
)

export type Leak = Of<typeof leakShape>
