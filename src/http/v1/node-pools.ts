import { deleteNodePool, putNodePool } from '../../cluster/nodes/pools.ts'
import { may } from '../../domain/acl/caller.ts'
import { jobShape } from '../../domain/jobs/job.ts'
import { redactJob } from '../../domain/jobs/redact.ts'
import { poolIncludes } from '../../domain/nodes/pool.ts'
import * as refuse from '../../domain/refusals/node-pools.ts'
import { list, type Of } from '../../lang/shape/shape.ts'
import { jobStub, jobStubShape } from '../../wire/jobs/job.ts'
import { nodeStubShape } from '../../wire/nodes/node.ts'
import { nodePoolOf, nodePoolReply, nodePoolRequestShape, nodePoolShape } from '../../wire/nodes/pool.ts'
import { all, inAnyNodePool, inNamespace, inNodePool, node, toShowAnything } from '../needs.ts'
import { nomadError } from '../reply/hint.ts'
import { indexHeader, withIndexOf } from '../reply/meta.ts'
import { page, PAGING_QUERY } from '../request/paging.ts'
import { lacking } from '../rights.ts'
import { PUT_OR_POST, route, type Answer, type RequestContext, type Resource } from '../route.ts'
import { watchList, watchRecord } from '../watch.ts'
import { listExtras, NODE_LIST_QUERY, pageOfNodes } from './nodes.ts'

type WriteCall = RequestContext<Of<typeof nodePoolRequestShape>>

const url = '/v1/node/pool/:name'
const { prefix: _notAllowed, ...MEMBER_QUERY } = PAGING_QUERY

const nameOf = ({ param }: RequestContext): string => [param('name'), param('*')].filter(Boolean).join('/')
const READS_POOL = inNodePool(nameOf, 'read')

/** A pool that does not exist has no members, and no index. */
function membersOf(call: RequestContext, pageOfMembers: (pool: string) => Answer): Answer {
  const pool = call.cluster.store.nodePools.get(nameOf(call))
  return pool ? pageOfMembers(pool.name) : { body: [], headers: indexHeader(0) }
}

function refusePrefix({ query }: RequestContext): void {
  if (query.get('prefix')) throw refuse.prefixNotAllowed()
}

const writing = {
  method: PUT_OR_POST,
  needs: inNodePool(({ body }: WriteCall) => body.Name, 'write'),
  body: nodePoolRequestShape,
  refusals: () => [refuse.builtInPoolStays('modifying', 'default'), refuse.unlicensedScheduler()],
  handle: ({ cluster, body }: WriteCall) => ({
    headers: indexHeader(putNodePool(cluster, nodePoolOf(body)).modifyIndex),
  }),
}

export const nodePools: Resource = {
  name: 'Node pools',
  description: 'A job runs only on the nodes of its pool. `PUT /_mock/nodes/:name` puts a node in one.',
  routes: [
    route({
      method: 'GET',
      url: '/v1/node/pools',
      name: 'listNodePools',
      summary: 'List node pools',
      needs: toShowAnything(inAnyNodePool('read')),
      query: PAGING_QUERY,
      reply: list(nodePoolShape),
      watch: watchList('nodePool'),
      handle(call) {
        const answer = page(call, {
          order: 'id',
          rows: (range) => call.cluster.store.nodePools.page(call.query.get('prefix') ?? '', range),
          position: ({ name }) => ({ id: name }),
          isVisible: ({ name }) =>
            !lacking(
              inNodePool(() => name, 'read'),
              call,
            ),
          stored: { shape: nodePoolShape, of: nodePoolReply },
          stub: nodePoolReply,
        })
        return withIndexOf('nodePool', call, answer)
      },
    }),
    route({
      method: 'GET',
      url,
      aliases: [`${url}/*`],
      name: 'readNodePool',
      summary: 'Read a node pool',
      needs: READS_POOL,
      reply: nodePoolShape,
      refusals: () => [refuse.poolNotFound()],
      watch: watchRecord('nodePool', 'name'),
      handle(call) {
        const pool = call.cluster.store.nodePools.get(nameOf(call))
        if (!pool) return withIndexOf('nodePool', call, nomadError(refuse.poolNotFound()))
        return { headers: indexHeader(pool.modifyIndex), body: nodePoolReply(pool) }
      },
    }),
    route({
      method: 'GET',
      url: `${url}/nodes`,
      name: 'listNodePoolNodes',
      summary: "List a pool's nodes",
      needs: all(READS_POOL, node('read')),
      query: { ...MEMBER_QUERY, ...NODE_LIST_QUERY },
      reply: list(nodeStubShape),
      watch: { kind: 'node' },
      beforeAuth(call) {
        refusePrefix(call)
        listExtras(call)
      },
      handle: (call) => membersOf(call, (pool) => pageOfNodes(call, ({ traits }) => poolIncludes(pool, traits.pool))),
    }),
    route({
      method: 'GET',
      url: `${url}/jobs`,
      name: 'listNodePoolJobs',
      summary: "List a pool's jobs",
      needs: toShowAnything(inNamespace('list-jobs'), READS_POOL),
      query: MEMBER_QUERY,
      reply: list(jobStubShape),
      watch: watchList(['job', 'summary']),
      beforeAuth: refusePrefix,
      handle(call) {
        const { jobs, summaries } = call.cluster.store
        return membersOf(call, (pool) =>
          page(call, {
            order: 'namespace',
            rows: (range) => jobs.page(call.namespace, '', range),
            position: (job) => ({ namespace: job.Namespace, id: job.ID }),
            isVisible: (job) => job.NodePool === pool && may(call.caller, job.Namespace, 'list-jobs'),
            stored: { shape: jobShape, of: redactJob },
            stub: (job) => jobStub(job, summaries.get(job.Namespace, job.ID), false),
          }),
        )
      },
    }),
    route({ ...writing, url: '/v1/node/pools', name: 'putNodePool', summary: 'Create or replace a node pool' }),
    route({
      ...writing,
      url,
      name: 'updateNodePool',
      summary: 'Create or replace the node pool that the path names',
      beforeAuth(call: WriteCall) {
        if (nameOf(call) !== '' && nameOf(call) !== call.body.Name) throw refuse.poolNameMismatch()
      },
    }),
    route({
      method: 'DELETE',
      url,
      name: 'deleteNodePool',
      summary: 'Delete a node pool',
      description: 'It must hold no node, and no job that is not dead.',
      needs: inNodePool(nameOf, 'delete'),
      refusals: () => [refuse.noPoolToDelete('fast')],
      handle(call) {
        deleteNodePool(call.cluster, nameOf(call))
        return { headers: indexHeader(call.cluster.store.ledger.index) }
      },
    }),
  ],
}
