import { deleteNamespace, putNamespace } from '../../../cluster/acl/namespaces.ts'
import { may } from '../../../domain/acl/caller.ts'
import { missingFromPath, pathMismatch } from '../../../domain/refusals/acl.ts'
import * as refuse from '../../../domain/refusals/namespaces.ts'
import { list, type Of } from '../../../lang/shape/shape.ts'
import * as wire from '../../../wire/acl/namespace.ts'
import { goodToken, inNamespacesOf, management } from '../../needs.ts'
import { PUT_OR_POST, route, type Answer, type RequestContext, type Resource } from '../../route.ts'
import { watchList, watchRecord } from '../../watch.ts'
import { found, written } from './shared.ts'

const PREFIX = '/v1/namespace/'
const oneNamespace = { url: `${PREFIX}:name`, aliases: [`${PREFIX}:name/*`], beforeBody }

function nameOf({ path }: RequestContext): string {
  return path.slice(PREFIX.length)
}

function beforeBody(call: RequestContext): void {
  if (nameOf(call) === '') throw missingFromPath('Missing Namespace Name')
}

const writing = {
  needs: management,
  body: wire.namespaceRequestShape,
  refusals: () => [refuse.unknownQuota('apps', 'small')],
  handle(call: RequestContext<Of<typeof wire.namespaceRequestShape>>): Answer {
    putNamespace(call.cluster, wire.namespaceRequestOf(call.body))
    return written(call)
  },
}

export const namespaces: Resource = {
  name: 'Namespaces',
  description: 'Volumes and jobs each belong to one. They work with ACLs off too.',
  routes: [
    route({
      method: 'GET',
      url: '/v1/namespaces',
      name: 'listNamespaces',
      summary: 'List namespaces',
      description: 'Only those in which the token has some capability.',
      needs: goodToken,
      query: { prefix: 'Only names that start with this' },
      reply: list(wire.namespaceShape),
      watch: watchList('namespace'),
      handle({ cluster, caller, query }) {
        const visible = cluster.store.namespaces.list(query.get('prefix') ?? '').filter(({ name }) => may(caller, name))
        return { body: visible.map(wire.namespaceReply) }
      },
    }),
    route({
      method: 'GET',
      ...oneNamespace,
      name: 'readNamespace',
      summary: 'Read a namespace',
      needs: inNamespacesOf((call) => [nameOf(call)]),
      reply: wire.namespaceShape,
      refusals: () => [refuse.namespaceNotFound()],
      watch: watchRecord('namespace', 'name'),
      handle(call) {
        const namespace = call.cluster.store.namespaces.get(nameOf(call))
        if (!namespace) throw refuse.namespaceNotFound()
        return found(namespace, wire.namespaceReply(namespace))
      },
    }),
    route({
      method: PUT_OR_POST,
      url: '/v1/namespace',
      name: 'putNamespace',
      summary: 'Create or replace a namespace',
      ...writing,
    }),
    route({
      method: PUT_OR_POST,
      ...oneNamespace,
      name: 'updateNamespace',
      summary: 'Create or replace the namespace that the path names',
      ...writing,
      beforeAuth(call) {
        if (call.body.Name !== nameOf(call)) throw pathMismatch('Namespace name', 'Name')
      },
    }),
    route({
      method: 'DELETE',
      ...oneNamespace,
      name: 'deleteNamespace',
      summary: 'Delete a namespace',
      description: 'It must hold no volume, and no job that is not dead.',
      needs: management,
      refusals: () => [refuse.defaultNamespaceStays(), refuse.noNamespaceToDelete()],
      handle(call) {
        deleteNamespace(call.cluster, nameOf(call))
        return written(call)
      },
    }),
  ],
}
