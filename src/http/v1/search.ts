import { CONTEXTS, SOURCES, type Context } from '../../cluster/search/contexts.ts'
import { searchByPrefix, searchByText, type Found, type Search } from '../../cluster/search/search.ts'
import { textTooShort, unknownContext } from '../../domain/refusals/queries.ts'
import { described, goNamed, string, struct, type Of } from '../../lang/shape/shape.ts'
import { addressingOf, queryOptionFields } from '../../wire/addressing.ts'
import { fuzzySearchShape, prefixSearchShape, searchReply } from '../../wire/search.ts'
import {
  anyVariablesRule,
  depending,
  goodToken,
  inAnyNodePool,
  inNamespace,
  inNodePool,
  node,
  plugin,
  type Need,
} from '../needs.ts'
import { withQueryHeaders } from '../reply/meta.ts'
import { checkReadOptions } from '../request/read-options.ts'
import { lacking, namespacesWith } from '../rights.ts'
import { PUT_OR_POST, route, type Answer, type RequestContext, type Resource } from '../route.ts'

const SHORTEST_TEXT = 2

type SearchCall = RequestContext<{ Context: string }>

const READS_JOBS = inNamespace('read-job')

const NEEDS: Record<Context, Need> = {
  allocs: READS_JOBS,
  jobs: READS_JOBS,
  nodes: node('read'),
  node_pools: inAnyNodePool('read', 'write', 'delete'),
  evals: READS_JOBS,
  deployment: READS_JOBS,
  plugins: plugin('list'),
  volumes: inNamespace('csi-list-volume', 'csi-read-volume', 'list-jobs', 'read-job'),
  scaling_policy: inNamespace('list-scaling-policies', 'read-job'),
  vars: anyVariablesRule,
  namespaces: inNamespace(),
  host_volumes: inNamespace('host-volume-read'),
}

const NEEDS_IN_WORDS = CONTEXTS.map((context) => `for \`${context}\`: ${NEEDS[context].words}`).join('; ')

function needOfContext({ body }: SearchCall): Need {
  const context = CONTEXTS.find((known) => known === body.Context)
  // Nomad passes over a token that may list scaling policies here, and finds them under `all` only.
  if (context === 'scaling_policy') return READS_JOBS
  return context ? NEEDS[context] : goodToken
}

function contextsOf({ body: { Context } }: SearchCall): Context[] {
  const contexts = CONTEXTS.filter((context) => Context === context || Context === 'all')
  if (contexts.length === 0) throw unknownContext(Context, CONTEXTS)
  return contexts
}

function searchOf(call: SearchCall, context: Context): Search {
  const { cluster, namespace, caller } = call
  const need = context === 'node_pools' ? inNodePool(({ namespace: pool }) => pool, 'read') : NEEDS[context]
  const sees = caller.unrestricted ? undefined : namespacesWith(need, call)
  return { store: cluster.store, context, namespace, sees }
}

function answerOf({ cluster }: RequestContext, contexts: Context[], found: Found<unknown>[]): Answer {
  const kinds = contexts.flatMap((context) => SOURCES[context].kind ?? [])
  // The built-in node pools count as the first write.
  const index = Math.max(
    contexts.includes('node_pools') ? 1 : 0,
    ...kinds.map((kind) => cluster.store.ledger.indexOf(kind)),
  )
  return withQueryHeaders(searchReply(found, index))
}

const requestFields = {
  ...queryOptionFields,
  Context: described(goNamed('structs.Context', string), `\`all\`, or one of ${CONTEXTS.join(', ')}`, 'volumes'),
}
const prefixRequestShape = struct('structs.SearchRequest', {
  ...requestFields,
  Prefix: described(string, 'The start of an ID', 'db'),
})
const fuzzyRequestShape = struct('structs.FuzzySearchRequest', {
  ...requestFields,
  Text: described(string, 'Part of a name', 'db'),
})

const byPrefix = route<Of<typeof prefixRequestShape>>({
  method: PUT_OR_POST,
  url: '/v1/search',
  name: 'searchByPrefix',
  summary: 'Find IDs by their start',
  description: 'It gives at most 20 for each context. The context `all` gives those that the token may search.',
  needs: depending(NEEDS_IN_WORDS, needOfContext),
  body: prefixRequestShape,
  addressing: addressingOf,
  reply: prefixSearchShape,
  refusals: () => [unknownContext('volume', CONTEXTS)],
  beforeAuth: checkReadOptions,
  handle(call) {
    const contexts = contextsOf(call).filter((context) => !lacking(NEEDS[context], call))
    const found = contexts.flatMap((context) => searchByPrefix(searchOf(call, context), call.body.Prefix))
    return answerOf(call, contexts, found)
  },
})

const fuzzy = route<Of<typeof fuzzyRequestShape>>({
  method: PUT_OR_POST,
  url: '/v1/search/fuzzy',
  name: 'fuzzySearch',
  summary: 'Find names by any part',
  description:
    'Volumes and evaluations match by the start of their ID. Only the first 20 of each context are searched.',
  needs: depending(NEEDS_IN_WORDS, (call) => (call.namespace === '*' ? goodToken : needOfContext(call))),
  body: fuzzyRequestShape,
  addressing: addressingOf,
  reply: fuzzySearchShape,
  refusals: () => [textTooShort(1, SHORTEST_TEXT), unknownContext('volume', CONTEXTS)],
  beforeAuth: checkReadOptions,
  handle(call) {
    const { Text } = call.body
    const prefix = call.query.get('prefix') || call.body.Prefix
    if (Buffer.byteLength(Text) < SHORTEST_TEXT) throw textTooShort(Buffer.byteLength(Text), SHORTEST_TEXT)
    // Across namespaces, Nomad names each context with terms even to a token that may not search it.
    const isEverywhere = call.namespace === '*'
    const isAllowed = (context: Context): boolean =>
      !lacking(isEverywhere && context === 'plugins' ? plugin('read') : NEEDS[context], call)
    const contexts = contextsOf(call).filter(
      (context) => isAllowed(context) || (isEverywhere && SOURCES[context].hasTerms),
    )
    const found = contexts.flatMap((context) =>
      isAllowed(context)
        ? searchByText(searchOf(call, context), Text, prefix)
        : [{ heading: context, isTruncated: false }],
    )
    return answerOf(call, contexts, found)
  },
})

export const search: Resource = {
  name: 'Search',
  description: 'What the CLI completes IDs with, and what the web UI searches with.',
  routes: [byPrefix, fuzzy],
}
