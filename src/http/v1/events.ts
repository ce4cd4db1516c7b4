import type { Refusal } from '../../domain/refusal.ts'
import { badStreamIndex, badTopic } from '../../domain/refusals/queries.ts'
import { groupBy, memoised } from '../../lang/collections.ts'
import { parseInteger } from '../../lang/int64.ts'
import { int, list, optional, string } from '../../lang/shape/shape.ts'
import { eventLineShape, type Event } from '../../wire/events/event.ts'
import { all, depending, inNamespacesOf, management, node, type Need } from '../needs.ts'
import { hintHeader } from '../reply/hint.ts'
import { streamEvents } from '../reply/stream.ts'
import { checkReadOptions } from '../request/read-options.ts'
import { lacking } from '../rights.ts'
import { route, type Answer, type RequestContext, type Resource } from '../route.ts'
import { isInScope } from '../watch.ts'

/** Of one event, for a reader that names it by several keys. */
const MOST_COPIES = 10

const ANY = '*'
const HEADERS = { 'Content-Type': 'application/json', 'Cache-Control': 'no-cache', Connection: 'close' }

interface Subscription {
  topic: string
  key: string
}

function subscriptionsOf({ query }: RequestContext): Subscription[] {
  const asked = query.has('topic') ? query.getAll('topic') : [ANY]
  return asked.map((text) => {
    const [topic = '', key = ANY, ...excess] = text.split(':')
    if (excess.length > 0) throw badTopic(text)
    return { topic, key }
  })
}

/**
 * How often Nomad sends an event: once for each key that names it. Beside another key for the same topic, `*` is a
 * key like any other, except in a lone subscription to every topic.
 */
function copiesUnder(subscriptions: readonly Subscription[]): (event: Event) => number {
  const keysOf = (wanted: string): string[] =>
    subscriptions.filter(({ topic }) => topic === wanted).map(({ key }) => key)
  const isWildcard = (keys: string[]): boolean => keys.length === 1 && keys[0] === ANY
  if (isWildcard(keysOf(ANY))) return () => 1

  const counterFor = memoised((topic: string): ((event: Event) => number) => {
    const keys = [...keysOf(ANY), ...keysOf(topic)]
    if (isWildcard(keys)) return () => 1
    const repeats = groupBy(keys, (key) => key)
    return ({ key, filterKeys = [] }) =>
      [...new Set([key, ...filterKeys])].reduce((sum, name) => sum + (repeats.get(name)?.length ?? 0), 0)
  })
  return (event) => Math.min(counterFor(event.topic)(event), MOST_COPIES)
}

function startIndexOf({ query }: RequestContext): number {
  const text = query.get('index') || '0'
  const index = parseInteger(text, 64, true)
  if (index !== undefined) return Number(index)
  throw badStreamIndex(text, /^[+-]?\d+$/.test(text) ? 'value out of range' : 'invalid syntax')
}

/** Unlike a list, a stream of all namespaces needs its right in every one. */
function namespacesOf({ namespace, cluster }: RequestContext): string[] {
  return namespace === ANY ? cluster.store.namespaces.list().map(({ name }) => name) : [namespace]
}

const READS_VOLUMES = inNamespacesOf(namespacesOf, 'csi-read-volume')
const READS_JOBS = inNamespacesOf(namespacesOf, 'read-job')

const TOPIC_NEEDS = new Map<string, Need>([
  ['CSIVolume', READS_VOLUMES],
  ['CSIPlugin', READS_JOBS],
  ['Job', READS_JOBS],
  ['Allocation', READS_JOBS],
  ['Evaluation', READS_JOBS],
  ['Deployment', READS_JOBS],
  ['Service', READS_JOBS],
  ['HostVolume', inNamespacesOf(namespacesOf, 'host-volume-read')],
  ['Node', node('read')],
])

const needs = depending(
  `for \`CSIVolume\`: ${READS_VOLUMES.words}; for \`CSIPlugin\`, \`Job\`, \`Deployment\`, \`Allocation\`, \`Evaluation\` and \`Service\`: ` +
    `${READS_JOBS.words}; for \`HostVolume\`: \`host-volume-read\`; for \`Node\`: node \`read\`; for other topics and \`*\`: ${management.words}`,
  (call) => all(...subscriptionsOf(call).map(({ topic }) => TOPIC_NEEDS.get(topic) ?? management)),
)

/** The rights of a stream are checked in the namespaces that exist, yet it can replay the events of one that is gone. */
function mayRead(call: RequestContext, { topic, namespace }: Event): boolean {
  if (call.namespace !== ANY || namespace === '' || call.caller.unrestricted) return true
  return !lacking(TOPIC_NEEDS.get(topic) ?? management, { ...call, namespace })
}

const stream = route({
  method: 'GET',
  url: '/v1/event/stream',
  name: 'streamEvents',
  summary: 'Follow changes as they happen',
  description:
    'Each line is one write, or the heartbeat `{}`. A token that lacks a right gets a 200 with no body, as on Nomad.',
  needs,
  query: {
    topic: optional(
      list(string),
      '`TOPIC` or `TOPIC:KEY`, such as `CSIVolume:db`. Repeat it for more; without it, all topics',
    ),
    index: optional(int, 'Replays from this write on. Without it, all of the last 100 writes'),
    namespace: 'Whose events to send; `*` is all',
  },
  reply: eventLineShape,
  refusals: () => [badTopic('a:b:c'), badStreamIndex('x', 'invalid syntax')],
  beforeAuth(call) {
    startIndexOf(call)
    subscriptionsOf(call)
    checkReadOptions(call)
  },
  whenDenied: (refusal: Refusal): Answer => ({ headers: { ...HEADERS, ...hintHeader(refusal.hint) } }),
  handle(call) {
    const subscribed = copiesUnder(subscriptionsOf(call))
    const copiesOf = (event: Event): number => (isInScope(call, event) && mayRead(call, event) ? subscribed(event) : 0)
    // Nomad's stream is not chunked: it ends when the connection does.
    call.response.useChunkedEncodingByDefault = false
    return { headers: HEADERS, stream: () => streamEvents(call, { needs, copiesOf, fromIndex: startIndexOf(call) }) }
  },
})

export const events: Resource = {
  name: 'Events',
  description:
    'A stream of the writes to volumes, plugins, jobs, deployments, allocations, evaluations, services, nodes and ACLs.',
  routes: [stream],
}
