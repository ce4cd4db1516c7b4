// Names a request by what it asks for, in words that are the same from run to run.
import { DEFAULT_NAMESPACE } from '../domain/acl/records.ts'
import type { OpenRequest } from '../http/decorators.ts'
import { isUuid } from '../runtime/ids.ts'
import type { Store } from '../store/store.ts'
import { quote } from './noise.ts'
import type { Step } from './plan.ts'

/** The parameters that say what a request is about. A filter is left out, since it could spell out a secret. */
const SUBJECT_PARAMETERS = ['type', 'prefix', 'topic', 'node', 'node_id']
/** One route serves these, and each is a step of its own. */
const LOCK_OPERATIONS = ['lock-acquire', 'lock-renew', 'lock-release']
const PATH_PARAMETER = /:(\w+)/g
const MOST_NAMES = 3

type Texts = Record<string, string> | null

interface Thing {
  ID?: string | null
  Name?: string | null
  Secrets?: Texts
  Items?: Texts
}

/** Where a decoded body holds the things that it is about. */
interface Body extends Thing {
  Job?: Thing | null
  Volume?: Thing | null
  Volumes?: (Thing | null)[] | null
  Snapshots?: (Thing | null)[] | null
}

export function nameRequest(call: OpenRequest): Pick<Step, 'operation' | 'text'> {
  const { method, path, route, query, namespace, param } = call
  if (!route) return { operation: method.toLowerCase(), text: `${method} /${quote(path.slice(1))}` }
  const { store } = call.cluster
  const inPath = [...route.url.matchAll(PATH_PARAMETER)].map(([, name = '']) => param(name))
  const url = route.url.replace(PATH_PARAMETER, (whole, name: string) =>
    isUuid(param(name)) ? whole : quote(param(name)),
  )
  const snapshot = {
    plugin: query.get('plugin_id') ?? '',
    kind: 'snapshot',
    id: query.get('snapshot_id') ?? '',
  } as const
  const subjects = [
    ...inPath.filter(isUuid),
    ...thingsIn(call).map(({ ID, Name }) => ID || Name || ''),
    ...SUBJECT_PARAMETERS.flatMap((name) => query.getAll(name)),
    store.contents.get(snapshot)?.name ?? snapshot.id,
  ].map((name) => (isUuid(name) ? (nameOfId(store, namespace, name) ?? name) : name))
  const names = [...new Set(subjects)].filter((name) => name && !url.includes(quote(name))).slice(0, MOST_NAMES)
  const lock = LOCK_OPERATIONS.find((name) => query.has(name))
  const parts = [
    `${method} ${url}${lock ? `?${lock}` : ''}`,
    names.length > 0 && `for ${names.map(quote).join(', ')}`,
    namespace !== DEFAULT_NAMESPACE && `in namespace ${quote(namespace)}`,
    query.get('next_token') && '(a later page)',
  ]
  return {
    operation: lock ?? route.name + (query.get('next_token') ? '-page' : ''),
    text: parts.filter(Boolean).join(' '),
  }
}

/** Those of volumes, snapshots and variables. */
export function secretsIn(call: OpenRequest): string[] {
  return thingsIn(call).flatMap(({ Secrets, Items }) => Object.values({ ...Secrets, ...Items }))
}

function thingsIn({ body: decoded, scope }: OpenRequest): Thing[] {
  const body = ((!scope.isControl && decoded) || {}) as Body
  return [body, body.Job, body.Volume, ...(body.Volumes ?? []), ...(body.Snapshots ?? [])].flatMap(
    (thing) => thing ?? [],
  )
}

/** An ID differs whenever something has been made twice. What it stands for does not. */
function nameOfId(store: Store, namespace: string, id: string): string | undefined {
  const ofJob = store.allocations.get(id) ?? store.evaluations.get(id) ?? store.deployments.get(id)
  const named =
    store.nodes.get(id) ?? store.hostVolumes.get(namespace, id) ?? store.tokens.get(id) ?? store.roles.get(id)
  return ofJob?.jobId ?? named?.name
}
