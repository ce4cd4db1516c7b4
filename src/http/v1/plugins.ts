import { may } from '../../domain/acl/caller.ts'
import { invalidMethod, resourceNotFound } from '../../domain/refusals/http.ts'
import { missingPluginId, pluginNotFound } from '../../domain/refusals/plugins.ts'
import { described, list, oneOf } from '../../lang/shape/shape.ts'
import { pluginReply, pluginShape, pluginStub, pluginStubShape } from '../../wire/plugins/plugin.ts'
import { plugin } from '../needs.ts'
import { route, type Resource } from '../route.ts'
import { isInScope, watchList, watchRecord } from '../watch.ts'

export const plugins: Resource = {
  name: 'Plugins',
  description: 'CSI plugins. Each is run by a job, and exists for as long as that does.',
  routes: [
    route({
      method: 'GET',
      url: '/v1/plugins',
      name: 'listPlugins',
      summary: 'List plugins',
      needs: plugin('list'),
      query: {
        type: described(oneOf(['csi']), '`csi`. Without it the list is empty', 'csi'),
        prefix: 'Only IDs that start with this',
      },
      reply: list(pluginStubShape),
      watch: { ...watchList('plugin'), unless: ({ query }) => query.get('type') !== 'csi' },
      handle({ cluster: { store }, query }) {
        if (!query.has('type')) return { body: [] }
        if (query.get('type') !== 'csi') return {}
        return { body: store.plugins.list(query.get('prefix') ?? '').map(pluginStub) }
      },
    }),
    route({
      method: 'GET',
      url: '/v1/plugin/csi/:id',
      aliases: ['/v1/plugin/csi/:id/:ignored'],
      name: 'readPlugin',
      summary: 'Read a plugin',
      description: "`Allocations` holds those in the request's namespace whose jobs the token may read.",
      needs: plugin('read'),
      reply: pluginShape,
      refusals: () => [pluginNotFound('ebs')],
      watch: { ...watchRecord('plugin'), missingHasNoIndex: true },
      handle(call) {
        const { store } = call.cluster
        const id = call.param('id')
        if (!id) throw missingPluginId()
        const found = store.plugins.get(id)
        if (!found) throw pluginNotFound(id)

        const instances = store.instances.running(id)
        const allocations = [...new Set(instances.map(({ allocationId }) => allocationId))]
          .flatMap((allocationId) => store.allocations.get(allocationId) ?? [])
          .filter((allocation) => isInScope(call, allocation) && may(call.caller, allocation.namespace, 'read-job'))
        return { body: pluginReply(found, instances, allocations) }
      },
    }),
  ],
  unmatched: {
    '/v1/plugin/csi/': (method) =>
      method === 'GET' ? resourceNotFound('A plugin has the path ID.') : invalidMethod(['GET']),
  },
}
