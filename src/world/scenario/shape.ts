// A scenario as users write it. Its entries are the bodies of the control routes, with the name from the path inside.
import { parse as parsePath } from 'node:path'
import { pluginSpecShape } from '../../cluster/plugins/managed.ts'
import { PRESETS } from '../../domain/acl/presets.ts'
import { exitRuleShape } from '../../domain/allocations/exit-rule.ts'
import { claimSpecShape } from '../../domain/claims/direct.ts'
import { diskSpecShape } from '../../domain/plugins/options.ts'
import { nodeSpecShape } from '../../domain/nodes/spec.ts'
import { parseDurationWithDays } from '../../lang/duration.ts'
import { LIMITS } from '../../lang/limits.ts'
import {
  converted,
  either,
  intBetween,
  list,
  object,
  oneOf,
  optional,
  record,
  string,
  type Shape,
} from '../../lang/shape/shape.ts'
import { clockSettingsShape, durationShape } from '../clock-change.ts'
import { faultShape } from '../fault-spec.ts'
import { filled, uuid } from '../options.ts'
import { startingQuirksShape } from '../quirk-switches.ts'
import { stubShape } from '../stubs.ts'
import { socketsShape } from './sockets.ts'
import { jobEntryShape } from './job-entry.ts'
import { variableEntryShape } from './variable-spec.ts'
import { volumeEntryShape } from './volume-entry.ts'

/** An entry of a list, for which a text alone may stand. */
function entryOr<Entry>(shape: Shape<Entry>, ofText: (text: string) => NoInfer<Entry>): Shape<Entry> {
  return either(converted(filled, ofText), shape) as Shape<Entry>
}

const namespace = object({ name: string, description: optional(string), meta: optional(record(string)) })
const node = object({ name: filled, ...nodeSpecShape.fields })
const plugin = object({ id: filled, ...pluginSpecShape.fields, ...socketsShape.fields })

const disk = object({ id: filled, plugin: optional(string, 'Default: sim'), ...diskSpecShape.fields })

const policy = object({
  name: string,
  description: optional(string),
  rules: optional(string, 'The policy, in HCL'),
  file: optional(string, 'In place of rules: a policy file, relative to the scenario'),
})

const role = object({ name: string, description: optional(string), policies: list(string) })

const token = object({
  secret: uuid,
  name: optional(string),
  type: optional(oneOf(['client', 'management']), 'Default: client'),
  policies: optional(list(string)),
  roles: optional(list(string)),
  preset: optional(oneOf(PRESETS), 'Adds the policy of this preset'),
  namespace: optional(string, "The preset's namespace"),
  node: optional(string, 'The one node for which the token may act'),
  ttl: optional(converted(string, parseDurationWithDays), 'Such as 1h'),
})

const snapshot = object({
  name: string,
  volume: string,
  namespace: optional(string),
  age: optional(durationShape, 'How long ago it was taken, such as 36h or 30d'),
  parameters: optional(record(string)),
  secrets: optional(record(string)),
})

export const scenarioShape = object({
  $schema: optional(string),
  clock: optional(clockSettingsShape, 'Set before anything else is made'),
  quirks: optional(startingQuirksShape),
  nodes: optional(
    either(intBetween(1, LIMITS.nodes), list(entryOr(node, (name) => ({ name })))),
    'A count, or the nodes themselves. Default: 1',
  ),
  plugins: optional(list(entryOr(plugin, (id) => ({ id }))), 'Beside sim, unless one is called that'),
  namespaces: optional(list(entryOr(namespace, (name) => ({ name })))),
  policies: optional(
    list(entryOr(policy, (file) => ({ name: parsePath(file).name, file }))),
    'A text is a file, and names the policy',
  ),
  roles: optional(list(role)),
  tokens: optional(list(token)),
  variables: optional(list(entryOr(variableEntryShape, (file) => ({ file }))), 'A text is a file'),
  disks: optional(list(disk), 'What storage holds before Nomad hears of it'),
  volumes: optional(list(entryOr(volumeEntryShape, (file) => ({ file }))), 'Made in this order. A text is a file'),
  snapshots: optional(list(snapshot), 'Each is taken as soon as its volume is made'),
  claims: optional(list(claimSpecShape)),
  exits: optional(list(exitRuleShape), "They apply to the scenario's own jobs too"),
  jobs: optional(list(entryOr(jobEntryShape, (file) => ({ file }))), 'Job files, in HCL or JSON. A text is a file'),
  stubs: optional(list(stubShape)),
  faults: optional(list(faultShape), 'They strike once the rest is in place'),
})
