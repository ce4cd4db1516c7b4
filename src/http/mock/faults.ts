import { noSuch, tooMany } from '../../domain/refusals/control.ts'
import { LIMITS } from '../../lang/limits.ts'
import { described, list, object, string } from '../../lang/shape/shape.ts'
import { faultShape, listedFaultShape } from '../../world/fault-spec.ts'
import { requireRoom, sizeOfSpec } from '../../world/room.ts'
import { management } from '../needs.ts'
import { route, type Resource } from '../route.ts'

const url = '/_mock/faults'

export const faultControls: Resource = {
  name: 'Control: faults',
  description: 'Make a CSI call or a route fail, or be slow.',
  routes: [
    route({
      method: 'POST',
      url,
      name: 'addFault',
      summary: 'Add a fault',
      description:
        'With `rpc` it strikes a CSI call, and with `path` a request. Of those that match, the oldest strikes. A delay with no `times` adds to it.',
      needs: management,
      body: described(faultShape, 'The fault', { rpc: 'CreateVolume', code: 'UNAVAILABLE', times: 2 }),
      reply: object({ id: string }),
      replyStatus: 201,
      refusals: () => [tooMany('faults', LIMITS.controls)],
      handle({ regions, world, body }) {
        requireRoom(regions.all(), 'faults', sizeOfSpec(body))
        return { status: 201, body: { id: world.faults.add(body).id } }
      },
    }),
    route({
      method: 'GET',
      url,
      name: 'listFaults',
      summary: 'List faults',
      description: 'Each shows how often it has struck, and what is left of `skip` and `times`.',
      needs: management,
      reply: list(listedFaultShape),
      handle: ({ world }) => ({ body: world.faults.list() }),
    }),
    route({
      method: 'DELETE',
      url,
      name: 'clearFaults',
      summary: 'Remove all faults',
      needs: management,
      reply: object({}),
      handle({ world }) {
        world.faults.clear()
        return { body: {} }
      },
    }),
    route({
      method: 'DELETE',
      url: `${url}/:id`,
      name: 'removeFault',
      summary: 'Remove a fault',
      needs: management,
      reply: object({}),
      refusals: () => [noSuch('fault', 'fault-9', ['fault-1'])],
      handle({ world, param }) {
        world.faults.remove(param('id'))
        return { body: {} }
      },
    }),
  ],
}
