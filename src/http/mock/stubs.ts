import { noSuch, stubShadowsRoute } from '../../domain/refusals/control.ts'
import { described, list, object, string } from '../../lang/shape/shape.ts'
import { requireRoom, sizeOfSpec } from '../../world/room.ts'
import { listedStubShape, stubShape } from '../../world/stubs.ts'
import { management } from '../needs.ts'
import { route, type Resource } from '../route.ts'

const url = '/_mock/stubs'

export const stubControls: Resource = {
  name: 'Control: stubs',
  description: 'Answers for the routes that are not emulated, and for those of variables, services and logs.',
  routes: [
    route({
      method: 'POST',
      url,
      name: 'addStub',
      summary: 'Add a stub',
      description:
        'Of those that match, the newest answers, whatever the token. Of the emulated routes, it answers only for those of variables, services and logs.',
      needs: management,
      body: described(stubShape, 'The stub', { path: '/v1/var/backup', method: 'GET', body: { Items: { keep: '7' } } }),
      reply: object({ id: string }),
      replyStatus: 201,
      refusals: () => [stubShadowsRoute('GET', '/v1/jobs')],
      handle({ regions, world, body }) {
        requireRoom(regions.all(), 'stubs', sizeOfSpec(body))
        return { status: 201, body: { id: world.stubs.add(body).id } }
      },
    }),
    route({
      method: 'GET',
      url,
      name: 'listStubs',
      summary: 'List stubs',
      needs: management,
      reply: list(listedStubShape),
      handle: ({ world }) => ({ body: world.stubs.list() }),
    }),
    route({
      method: 'DELETE',
      url,
      name: 'clearStubs',
      summary: 'Remove all stubs',
      needs: management,
      reply: object({}),
      handle({ world }) {
        world.stubs.clear()
        return { body: {} }
      },
    }),
    route({
      method: 'DELETE',
      url: `${url}/:id`,
      name: 'removeStub',
      summary: 'Remove a stub',
      needs: management,
      reply: object({}),
      refusals: () => [noSuch('stub', 'stub-9', ['stub-1'])],
      handle({ world, param }) {
        world.stubs.remove(param('id'))
        return { body: {} }
      },
    }),
  ],
}
