import { problemsOf } from '../../world/problems/problems.ts'
import { problemsShape } from '../../world/problems/shape.ts'
import { management } from '../needs.ts'
import { route, type Resource } from '../route.ts'

export const problemControls: Resource = {
  name: 'Control: problems',
  description: 'What is wrong in the world, although no request was refused.',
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
  ],
}
