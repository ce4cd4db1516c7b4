import { hazardShape } from '../../domain/hazards/hazard.ts'
import { list } from '../../lang/shape/shape.ts'
import { problemsOf } from '../../world/problems/problems.ts'
import { problemsShape } from '../../world/problems/shape.ts'
import { storageItemShape, storageOf } from '../../world/problems/storage.ts'
import { management } from '../needs.ts'
import { route, type Resource } from '../route.ts'

export const problemControls: Resource = {
  name: 'Control: problems',
  description: 'What is wrong in the world, or has put data at risk, although no request was refused.',
  routes: [
    route({
      method: 'GET',
      url: '/_mock/problems',
      name: 'listProblems',
      summary: 'List what is wrong now',
      description:
        'Each problem has its reason and its remedy. Work that is merely under way is none. ' +
        'A test can end by asserting that the list is empty.',
      needs: management,
      reply: problemsShape,
      handle: async ({ world }) => ({ body: await problemsOf(world) }),
    }),
    route({
      method: 'GET',
      url: '/_mock/hazards',
      name: 'listHazards',
      summary: 'List what has put data at risk since the reset',
      description: 'Oldest first. A hazard can be meant, as in a teardown, so it fails nothing by itself.',
      needs: management,
      reply: list(hazardShape),
      handle: ({ cluster }) => ({ body: cluster.store.hazards.all() }),
    }),
    route({
      method: 'GET',
      url: '/_mock/storage',
      name: 'listStorage',
      summary: 'List the disks and snapshots, with whose data each holds',
      description: 'Oldest first. Of a real driver, only those that Nomad has made or used.',
      needs: management,
      reply: list(storageItemShape),
      handle: ({ cluster }) => ({ body: storageOf(cluster.store) }),
    }),
  ],
}
