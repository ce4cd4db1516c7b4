import { deletePlugin, pluginSpecShape, putPlugin } from '../../cluster/plugins/managed.ts'
import { putRemotePlugin } from '../../cluster/plugins/remote.ts'
import { leakShape } from '../../domain/plugins/leak.ts'
import { diskSpecShape } from '../../domain/plugins/options.ts'
import { noSuch } from '../../domain/refusals/control.ts'
import { notSimulated } from '../../domain/refusals/plugins.ts'
import { takesNoOptions } from '../../domain/refusals/remote-plugins.ts'
import { described, int64, list, object, record, string } from '../../lang/shape/shape.ts'
import { findLeaks, putDisk } from '../../world/disks.ts'
import { management } from '../needs.ts'
import { route, type Resource } from '../route.ts'

const url = '/_mock/plugins/:id'
const params = { id: described(string, "The plugin's ID", 'other') }
const { requiredSecrets: _neverEchoed, ...shownFields } = pluginSpecShape.fields

export const pluginControls: Resource = {
  name: 'Control: plugins',
  description: 'Start and remove simulated plugins without writing a job, and look into their storage.',
  routes: [
    route({
      method: 'PUT',
      url,
      params,
      name: 'putPlugin',
      summary: 'Start a plugin, or start it again with other options',
      description:
        'It is healthy at once on every node, and on those added later. System jobs named `plugin-ID-TYPE` run it, ' +
        'in place of any jobs that did before. Its storage is kept.',
      needs: management,
      body: described(pluginSpecShape, 'The plugin', { type: 'split', maxVolumes: 2 }),
      reply: object({ id: string, ...shownFields }),
      refusals: () => [takesNoOptions('hostpath')],
      async handle({ world, cluster, param, body }) {
        const remote = world.blueprint.remotes?.plugins.find(({ id }) => id === param('id'))
        if (remote && Object.keys(body).length > 0) throw takesNoOptions(remote.id)
        await (remote ? putRemotePlugin(cluster, remote) : putPlugin(cluster, param('id'), body))
        return { body: { id: param('id'), type: 'monolith', ...body, requiredSecrets: undefined } }
      },
    }),
    route({
      method: 'DELETE',
      url,
      params,
      name: 'removePlugin',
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
    route({
      method: 'PUT',
      url: `${url}/volumes/:externalId`,
      aliases: [`${url}/volumes/:externalId/*`],
      name: 'putDisk',
      summary: 'Put a disk into storage',
      description:
        'As if it had been made outside Nomad, for a tool to register. Of a disk that is there already, what the body ' +
        'leaves out stays as it was. The ID may hold slashes. Write a `#` as `%23`.',
      needs: management,
      body: described(diskSpecShape, 'The disk', { capacity: '10GiB' }),
      reply: object({ plugin: string, id: string, capacity: int64, context: record(string) }, 'Disk'),
      refusals: () => [noSuch('running plugin', 'ebs', ['sim']), notSimulated('hostpath')],
      async handle({ world, param, body }) {
        const externalId = param('*') ? `${param('externalId')}/${param('*')}` : param('externalId')
        const { id, bytes, context } = await putDisk(world, param('id'), externalId, body)
        return { body: { plugin: param('id'), id, capacity: bytes, context } }
      },
    }),
    route({
      method: 'GET',
      url: '/_mock/leaks',
      name: 'listLeaks',
      summary: 'List what storage holds and Nomad does not know of',
      description:
        'Disks that no volume names, and attachments that no claim accounts for, even of plugins that are gone. ' +
        'A test can end by asserting that the list is empty.',
      needs: management,
      reply: list(leakShape),
      handle: async ({ world }) => ({ body: await findLeaks(world) }),
    }),
  ],
}
