import { deletePlugin, pluginSpecShape, putPlugin } from '../../cluster/plugins/managed.ts'
import { noSuch } from '../../domain/refusals/control.ts'
import { described, object, string } from '../../lang/shape/shape.ts'
import { management } from '../needs.ts'
import { route, type Resource } from '../route.ts'

const url = '/_mock/plugins/:id'
const { requiredSecrets: _neverEchoed, ...shownFields } = pluginSpecShape.fields

export const pluginControls: Resource = {
  name: 'Control: plugins',
  description: 'Start and remove simulated plugins without writing a job.',
  routes: [
    route({
      method: 'PUT',
      url,
      summary: 'Start a plugin, or start it again with other options',
      description:
        'It is healthy at once on every node, and on those added later. System jobs named `plugin-ID-TYPE` run it, ' +
        'in place of any jobs that did before. Its storage is kept.',
      needs: management,
      body: described(pluginSpecShape, 'The plugin', { type: 'split', maxVolumes: 2 }),
      reply: object({ id: string, ...shownFields }),
      async handle({ cluster, param, body }) {
        await putPlugin(cluster, param('id'), body)
        return { body: { id: param('id'), type: 'monolith', ...body, requiredSecrets: undefined } }
      },
    }),
    route({
      method: 'DELETE',
      url,
      summary: 'Remove a plugin',
      description: 'Purges the jobs that run it. Its volumes stay, and turn unschedulable.',
      needs: management,
      reply: object({}),
      refusals: () => [noSuch('plugin', 'ebs', ['sim'])],
      handle({ cluster, param }) {
        deletePlugin(cluster, param('id'))
        return { body: {} }
      },
    }),
  ],
}
