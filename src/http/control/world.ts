import { object, string } from '../../lang/shape.ts'
import { open } from '../pipeline/needs.ts'
import { route, type Resource } from '../route.ts'

export const worldControls: Resource = {
  name: 'Control: worlds',
  description: 'Health, reset, checkpoints and regions.',
  routes: [
    route({
      method: 'GET',
      url: '/_mock/health',
      summary: 'Tell that the emulator is up',
      needs: open,
      reply: object({ status: string }),
      handle: () => ({ body: { status: 'ok' } }),
    }),
  ],
}
