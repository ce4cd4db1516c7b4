// What Nomad asks of a write to a variable, in its order.
import { faultsAmong } from '../acl/validate.ts'
import { ALL_NAMESPACES } from '../acl/rights.ts'
import { combined, type Refusal } from '../refusal.ts'
import * as refuse from '../refusals/variables.ts'
import { LONGEST_PATH, type Items, type Lock, type VariableRequest } from './variable.ts'

const PATH = new RegExp(`^[\\w~/-]{1,${LONGEST_PATH}}$`)
const LARGEST_ITEMS = 64 * 1024
const SECOND = 1e9
const TTL = { least: 10 * SECOND, most: 24 * 3600 * SECOND }

export const DEFAULT_LOCK = { ttl: 15 * SECOND, delay: 15 * SECOND }

export function requireItems(items: Items | null): void {
  if (Object.keys(items ?? {}).length === 0) throw refuse.missingItems()
}

export function checkWrite(request: VariableRequest): void {
  if (request.lock?.ttl || request.lock?.delay)
    throw refuse.lockDefinitionInWrite().prefixed(refuse.RPC_ERROR + refuse.RPC_ERROR)
  const fault = request.namespace === ALL_NAMESPACES ? refuse.wildcardNamespace() : contentFault(request)
  if (fault) throw fault.prefixed(refuse.RPC_ERROR)
}

/** `lock` has its defaults. */
export function checkAcquisition(request: VariableRequest, lock: Lock): void {
  const isWildcard = request.namespace === ALL_NAMESPACES
  const fault = isWildcard ? combined([refuse.wildcardNamespace()], 400) : (contentFault(request) ?? lockFault(lock))
  if (fault) throw fault.prefixed(refuse.RPC_ERROR)
}

export function checkRelease({ path, items, lock }: VariableRequest): void {
  if (!lock?.id) throw refuse.missingLockInformation().prefixed(refuse.RPC_ERROR)
  if (items) throw refuse.itemsInRelease().prefixed(refuse.RPC_ERROR)
  const fault = pathFault(path)
  if (fault) throw fault
}

export function contentFault({ path, items }: Pick<VariableRequest, 'path' | 'items'>): Refusal | undefined {
  const bytes = Object.entries(items ?? {}).reduce((sum, [key, value]) => sum + Buffer.byteLength(key + value), 0)
  return bytes > LARGEST_ITEMS ? refuse.itemsTooLarge(bytes) : pathFault(path)
}

export function pathFault(path: string): Refusal | undefined {
  if (!PATH.test(path)) return refuse.invalidPath(path, LONGEST_PATH)
  const [top, folder, ...rest] = path.split('/')
  if (top !== 'nomad' || folder === 'jobs' || folder === 'sentinel') return undefined
  if (folder === undefined) return refuse.reservedTopLevel()
  if (folder !== 'job-templates') return refuse.reservedFolder()
  return rest.length === 1 ? undefined : refuse.notATemplatePath()
}

function lockFault({ ttl, delay }: Lock): Refusal | undefined {
  const faults = faultsAmong(
    (ttl < 0 || delay < 0) && refuse.negativeLockDuration(),
    (ttl < TTL.least || ttl > TTL.most) && refuse.ttlOutOfRange(),
  )
  return faults.length > 0 ? combined(faults, 400) : undefined
}
