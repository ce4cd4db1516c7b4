// No text here holds an item's value or a lock's ID.
import { goQuote } from '../../lang/go-text.ts'
import { formatTime } from '../../lang/time.ts'
import { combined, Refusal } from '../refusal.ts'
import type { TemplateRead } from '../variables/templates.ts'
import type { VariableMetadata, VariableName } from '../variables/variable.ts'

/** What Nomad puts before most refusals of a write's content. */
export const RPC_ERROR = 'RPC Error:: 400,'

const bad = (message: string, hint: string): Refusal => new Refusal(400, message, hint)

const OUTSIDE_NOMAD = 'Use nomad/jobs/JOB for what a job reads, or else a path that does not start with "nomad/".'
const SEND_LOCK_ID = 'Send { "Lock": { "ID": "…" } }, with the ID that lock-acquire gave.'

export const missingPath = (): Refusal =>
  bad('missing variable path', 'Put the path after /v1/var/. GET /v1/vars lists variables.')

export const invalidVariableMethod = (): Refusal => bad('Invalid method', 'This path takes GET, PUT, POST, DELETE.')

export const missingItems = (): Refusal =>
  bad('variable missing required Items object', 'Send at least one item, as in { "Items": { "key": "value" } }.')

export const badCheckIndex = (text: string): Refusal =>
  bad(
    `can not parse cas: strconv.ParseUint: parsing ${goQuote(text)}: ${/^\d+$/.test(text) ? 'value out of range' : 'invalid syntax'}`,
    "Set cas to the variable's ModifyIndex, or to 0 for one that must not exist yet.",
  )

export const multipleLockOperations = (): Refusal =>
  bad('multiple lock operations', 'Pass only one of lock-acquire, lock-renew and lock-release.')

export const checkIndexWithLock = (): Refusal =>
  bad("CAS can't be used with lock operations", 'Leave cas out: the lock itself keeps other writers away.')

export const wildcardNamespace = (): Refusal =>
  bad('can not target wildcard ("*")namespace', 'Name one namespace. Only a list spans all.')

export const itemsTooLarge = (bytes: number): Refusal =>
  bad('variables are limited to 64KiB in total size', `Its keys and values have ${bytes} bytes. Split it up.`)

export const invalidPath = (path: string, longest: number): Refusal =>
  bad(
    `invalid path ${goQuote(path)}`,
    `A path has up to ${longest} letters, digits and the signs - _ ~ /, and so no dot.`,
  )

export const reservedTopLevel = (): Refusal =>
  bad(
    '"nomad" is a reserved top-level directory path, but you may write variables to "nomad/jobs", "nomad/job-templates", "nomad/sentinel", or below',
    OUTSIDE_NOMAD,
  )

export const reservedFolder = (): Refusal =>
  bad(
    'only paths at "nomad/jobs" or "nomad/job-templates" and below are valid paths under the top-level "nomad" directory',
    OUTSIDE_NOMAD,
  )

export const notATemplatePath = (): Refusal =>
  bad(
    '"nomad/job-templates" is a reserved directory path, but you may write variables at the level below it, for example, "nomad/job-templates/template-name"',
    'A job template lies exactly one level below nomad/job-templates.',
  )

export const lockDefinitionInWrite = (): Refusal =>
  bad(
    'variable should not contain lock definition',
    'To write under a lock, send its ID alone, without TTL and LockDelay.',
  )

export const negativeLockDuration = (): Refusal =>
  bad('Lock delay and TTL must be positive', 'Give each as a duration, such as "30s".')

export const ttlOutOfRange = (): Refusal =>
  bad('TTL must be between 10 seconds and 24 hours', 'A TTL is a duration such as "30s". A number counts nanoseconds.')

export const missingLockInformation = (): Refusal => bad('missing lock information', SEND_LOCK_ID)

export const missingLockId = (): Refusal => combined([new Refusal(500, 'missing lock ID', SEND_LOCK_ID)])

export const itemsInRelease = (): Refusal =>
  bad(
    "lock release operation doesn't take variable items",
    'Leave Items out, even an empty one. The stored items stay.',
  )

const whereToLook = ({ namespace, path }: VariableName): string =>
  `The namespace "${namespace}" has no variable "${path}". GET /v1/vars?namespace=* lists those that exist.`

export const variableNotFound = (name: VariableName): Refusal =>
  new Refusal(404, 'variable not found', whereToLook(name))

export const noVariableToUnlock = (status: number, name: VariableName): Refusal =>
  new Refusal(status, "variable doesn't exist", whereToLook(name))

export const notLocked = (status: number): Refusal =>
  new Refusal(
    status,
    "variable doesn't hold a lock",
    'The lock was released, or has run out. Stop the work that it guarded, and acquire it again.',
  )

const locked = (hint: string): Refusal => new Refusal(409, 'attempting to modify locked variable', hint)

const NEVER_ACQUIRED = 'It was set by a write that had a Lock and no lock-acquire, so it has no TTL.'

/** `freeAt` is when the lock runs out, here and below. */
export function lockedByAnother({ path }: VariableName, freeAt: number | undefined): Refusal {
  const outlook =
    freeAt === undefined
      ? NEVER_ACQUIRED
      : `Unless it is renewed, it runs out at ${formatTime(freeAt)}, after twice its TTL and then its delay.`
  return locked(`"${path}" is locked. A write needs the lock's ID, and a delete needs the lock released. ${outlook}`)
}

export const tooLateToRenew = (freeAt: number | undefined): Refusal =>
  locked(
    freeAt === undefined
      ? `The lock cannot be renewed. ${NEVER_ACQUIRED}`
      : `The lock was not renewed in time, and is free at ${formatTime(freeAt)}. Stop the work that it guarded.`,
  )

export function staleCheckIndex({ path }: VariableName, current: VariableMetadata | undefined): Refusal {
  const hint = current
    ? `The ModifyIndex of "${path}" is ${current.modifyIndex}. Read it again, and pass that as cas.`
    : `"${path}" does not exist, which cas=0 stands for.`
  return new Refusal(409, 'check-and-set conflict', hint)
}

/** `pathFault` is why no variable can have that path, if none can. */
export function missingInTemplate(
  read: TemplateRead,
  pathFault: Refusal | undefined,
): { reason: string; remedy: string } {
  const { task, destination, namespace, path } = read
  return {
    reason:
      `The template "${destination}" of the task "${task}" reads the variable "${path}", which the namespace ` +
      `"${namespace}" does not have. On Nomad the task would not start without it.`,
    remedy: pathFault
      ? `Correct the path in the template, since no variable can have it. ${pathFault.hint}`
      : `Add it to the scenario's variables, or run \`nomad var put -namespace ${namespace} ${path} KEY=VALUE\`.`,
  }
}
