import { goQuote, multiError } from '../../lang/go-text.ts'
import type { Int64 } from '../../lang/int64.ts'
import { UNNAMED_PLUGIN, type HostVolume } from '../host-volumes/host-volume.ts'
import type { CsiError } from '../plugins/grpc.ts'
import { combined, Refusal } from '../refusal.ts'

const refuse = (message: string, hint: string): Refusal => new Refusal(500, message, hint)

const FIND_IT = '`nomad volume status -type host -namespace "*"` lists the volumes with their IDs and namespaces.'
const FIND_NODE = "NodeID takes a node's whole ID, which GET /v1/nodes shows."

export const missingDefinition = (): Refusal =>
  refuse('missing volume definition', 'Wrap the volume in the body: {"Volume": {...}}.')

export const registrationLacks = (what: 'node ID' | 'host path'): Refusal =>
  refuse(
    `cannot register volume: ${what} is required`,
    'A registration names the node (node_id) and a path on it (host_path).',
  )

/** Unlike elsewhere, a single fault stands bare. */
export function invalidVolume(faults: Refusal[]): Refusal {
  const [only] = faults
  return (only && faults.length === 1 ? only : combined(faults)).prefixed('volume validation failed: ')
}

export const invalidId = (id: string): Refusal =>
  refuse(
    `invalid ID ${goQuote(id)}`,
    "Nomad makes a host volume's ID. Leave it out for a new volume, or give the UUID of the one to update.",
  )

export const missingName = (): Refusal => refuse('missing name', 'Set the name, by which jobs ask for the volume.')

export const maximumBelowMinimum = (max: Int64, min: Int64): Refusal =>
  refuse(
    `capacity_max (${max}) must be larger than capacity_min (${min})`,
    'A host volume with a capacity_min needs a capacity_max that is at least as large.',
  )

export const nullCapability = (): Refusal =>
  refuse('validate called on nil host volume capability', 'RequestedCapabilities holds a null.')

export const invalidMode = (kind: 'access' | 'attachment', mode: string, known: readonly string[]): Refusal =>
  refuse(`invalid ${kind} mode: ${goQuote(mode)}`, `A host volume's ${kind} mode is one of ${known.join(', ')}.`)

export const invalidConstraint = (problems: readonly string[]): Refusal =>
  refuse(`invalid constraint: ${multiError(problems)}`, "A volume's constraint is written like a job's.")

export const distinctConstraint = (operand: string): Refusal =>
  refuse(
    `invalid constraint ${operand}: host volumes of the same name are always on distinct hosts`,
    `Remove the ${operand} constraint.`,
  )

export const noSuchNamespace = (name: string): Refusal =>
  invalidVolume([refuse(`no such namespace ${goQuote(name)}`, 'Create it first, with `nomad namespace apply`.')])

export const noVolumeToUpdate = (id: string): Refusal =>
  refuse(`cannot update volume ${goQuote(id)}: volume does not exist`, `Leave the ID out for a new volume. ${FIND_IT}`)

export const invalidUpdate = (id: string, faults: Refusal[]): Refusal =>
  combined(faults).prefixed(`validating volume ${goQuote(id)} update failed: `)

export const updateWhileInUse = (users: readonly string[], hint: string): Refusal =>
  refuse(`cannot update a volume in use: claimed by allocs (${users.join(', ')})`, hint)

export const fixedField = (field: string): Refusal =>
  refuse(`${field} cannot be updated`, `A host volume stays where it is. Leave the ${field} out of an update.`)

export const maximumBelowCapacity = (max: Int64, capacity: Int64): Refusal =>
  refuse(
    `capacity_max (${max}) cannot be less than existing provisioned capacity (${capacity})`,
    'Raise capacity_max, or leave it out.',
  )

export const againstState = (volume: string, cause: Refusal): Refusal =>
  cause.prefixed(`validating volume ${goQuote(volume)} against state failed: `)

export const noSuchNode = (id: string): Refusal => refuse(`node ${goQuote(id)} does not exist`, FIND_NODE)

export const noSuchPool = (name: string): Refusal =>
  refuse(`node pool ${goQuote(name)} does not exist`, '`nomad node pool list` shows the pools that exist.')

export const nodeOutsidePool = (id: string, pool: string): Refusal =>
  refuse(`node ID ${goQuote(id)} is not in pool ${goQuote(pool)}`, 'Name either the node or the pool.')

export function cannotPlace({ name, pluginId }: HostVolume, taken: number, infeasible: number): Refusal {
  const counts = `${taken} nodes had existing volume, 0 nodes filtered by node pool governance, ${infeasible} nodes were infeasible`
  const hints = [
    taken > 0 && 'A name stands once on a node, and a create without an ID makes another volume.',
    infeasible > 0 && `A node must meet the constraints and have the plugin. ${pluginAdvice(pluginId)}`,
    taken + infeasible === 0 &&
      'The pool has no node. None is ever in the pool "all": leave the pool out to try every node.',
  ]
  return refuse(
    `could not place volume ${goQuote(name)}: no node meets constraints: ${counts}`,
    hints.filter(Boolean).join(' '),
  )
}

function pluginAdvice(id: string): string {
  if (id === '' || id === UNNAMED_PLUGIN) return 'Set plugin_id, for example to "mkdir".'
  return 'Every node has "mkdir", and hostPlugins in PUT /_mock/nodes/NAME adds others.'
}

/** What the node refuses, as opposed to the server. */
export const onNode = (action: 'Create' | 'Register' | 'Delete', cause: Refusal): Refusal =>
  cause.prefixed(`HostVolume.${action} error: `)

export const nameTaken = (): Refusal =>
  refuse(
    'volume name already exists on this node',
    'A name stands once on a node, across namespaces, and a renamed volume keeps its old one too. An update needs the ID.',
  )

export const noSuchPlugin = (id: string): Refusal =>
  refuse(id === '' ? 'plugin not executable: ""' : `no such plugin: ${goQuote(id)}`, pluginAdvice(id))

const MKDIR_ADVICE = 'mkdir takes mode (octal, as "0755"), uid and gid (numbers).'

export function badNumber(key: string, value: string, problem: string): Refusal {
  const parser = key === 'mode' ? 'ParseUint' : 'Atoi'
  return refuse(
    `invalid value for ${goQuote(key)}: strconv.${parser}: parsing ${goQuote(value)}: ${problem}`,
    MKDIR_ADVICE,
  )
}

export const unknownParameter = (key: string): Refusal =>
  refuse(`invalid value for ${goQuote(key)}: unknown mkdir parameter: ${goQuote(key)}`, MKDIR_ADVICE)

export const pluginFailed = (doing: 'creating' | 'deleting', { id, pluginId }: HostVolume, error: CsiError): Refusal =>
  refuse(
    `error ${doing} volume ${goQuote(id)} with plugin ${goQuote(pluginId)}: exit status 1: ${error.description}`,
    error.hint,
  )

export const missingPath = ({ name, hostPath }: HostVolume, { hint }: CsiError): Refusal =>
  refuse(`could not verify host path for ${goQuote(name)}: stat ${hostPath}: no such file or directory`, hint)

const WHOLE_ID = "The path takes a whole ID, not a name, and the request must be in the volume's namespace."

export const volumeNotFound = (): Refusal => new Refusal(404, 'volume not found', `${WHOLE_ID} ${FIND_IT}`)

export const noVolumeToDelete = (id: string): Refusal => refuse(`no such volume: ${id}`, `${WHOLE_ID} ${FIND_IT}`)

export const deleteWhileInUse = (id: string, users: readonly string[], hint: string): Refusal =>
  refuse(`volume ${id} in use by allocations: [${users.join(' ')}]`, hint)

export const nodeIsGone = (): Refusal =>
  refuse(
    'volume cannot be removed from unknown node without force=true',
    'Its node is down, or has been purged. `nomad volume delete -type host -force` forgets the volume.',
  )

export const noClaimToDelete = (): Refusal =>
  refuse(
    'Task group volume claim does not exist',
    "The path takes a whole ID, and a claim's ID may change with each placement. `nomad volume claim list` shows them.",
  )
