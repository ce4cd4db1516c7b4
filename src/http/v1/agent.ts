import { deleteExpiredTokens } from '../../cluster/acl/tokens.ts'
import { collectGarbage } from '../../cluster/gc.ts'
import { list, oneOf, optional, string } from '../../lang/shape/shape.ts'
import {
  AGENT_NAME,
  healthReply,
  healthShape,
  membersReply,
  membersShape,
  RPC_ADDRESS,
  selfReply,
  selfShape,
} from '../../wire/agent.ts'
import { agent as agentRight, explainingBadTokens, management, node, open } from '../needs.ts'
import { checkReadOptions } from '../request/read-options.ts'
import { servedAt } from '../request/served-at.ts'
import { route, type Resource } from '../route.ts'

export const agent: Resource = {
  name: 'Cluster',
  description: 'The leader, the regions, the health and version of the agent, and garbage collection.',
  routes: [
    route({
      method: 'GET',
      url: '/v1/status/leader',
      name: 'readLeader',
      summary: "Read the leader's address",
      description: 'Nothing listens at this address: the emulator speaks HTTP only.',
      needs: open,
      reply: string,
      beforeAuth: checkReadOptions,
      handle: () => ({ body: RPC_ADDRESS }),
    }),
    route({
      method: 'GET',
      url: '/v1/status/peers',
      name: 'listPeers',
      summary: "List the servers' addresses",
      needs: open,
      reply: list(string),
      beforeAuth: checkReadOptions,
      handle: () => ({ body: [RPC_ADDRESS] }),
    }),
    route({
      method: 'GET',
      url: '/v1/regions',
      anyRegion: true,
      name: 'listRegions',
      summary: 'List the regions',
      needs: open,
      reply: list(string),
      beforeAuth: checkReadOptions,
      handle: ({ regions }) => ({ body: regions.names() }),
    }),
    route({
      method: 'GET',
      url: '/v1/agent/health',
      name: 'readAgentHealth',
      summary: "Read the agent's health",
      needs: open,
      query: { type: optional(list(oneOf(['client', 'server'])), 'Default: both') },
      reply: healthShape,
      beforeAuth: checkReadOptions,
      handle: ({ query }) => ({ body: healthReply(query.getAll('type')) }),
    }),
    route({
      method: 'GET',
      url: '/v1/agent/self',
      anyRegion: true,
      name: 'readAgent',
      summary: "Read the agent's configuration and version",
      description: 'Holds the part of the configuration and statistics that clients read.',
      needs: agentRight('read'),
      reply: selfShape,
      handle(call) {
        const { region, acl, store } = call.cluster
        const nodeId = store.nodes.named(AGENT_NAME)?.id ?? ''
        return {
          body: selfReply({
            region,
            hasAcls: acl.enabled,
            index: store.ledger.index,
            nodeId,
            servedAt: servedAt(call),
            tls: call.world.blueprint.tls,
          }),
        }
      },
    }),
    route({
      method: 'GET',
      url: '/v1/agent/members',
      anyRegion: true,
      name: 'listMembers',
      summary: 'List the servers',
      needs: node('read'),
      reply: membersShape,
      beforeAuth: checkReadOptions,
      handle: ({ cluster }) => ({ body: membersReply(cluster.region) }),
    }),
    route({
      method: 'GET',
      url: '/v1/agent/servers',
      anyRegion: true,
      name: 'listAgentServers',
      summary: 'List the servers that the agent knows as a node',
      needs: explainingBadTokens(agentRight('read'), { malformed: 'rpc error: ' }),
      reply: list(string),
      handle: () => ({ body: [RPC_ADDRESS] }),
    }),
    route({
      method: 'PUT',
      url: '/v1/system/gc',
      name: 'collectGarbage',
      summary: 'Collect garbage',
      description:
        'Forgets dead jobs, what has ended and expired tokens, and tries again to release claims that are stuck.',
      needs: management,
      async handle({ cluster }) {
        deleteExpiredTokens(cluster)
        await collectGarbage(cluster)
        return {}
      },
    }),
    route({
      method: 'PUT',
      url: '/v1/system/reconcile/summaries',
      name: 'reconcileSummaries',
      summary: "Recount the jobs' summaries",
      description: 'Changes nothing, since summaries are written together with their allocations.',
      needs: management,
      handle: () => ({}),
    }),
  ],
}
