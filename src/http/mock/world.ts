import { noSuch, regionExists, tooMany } from '../../domain/refusals/control.ts'
import { InputError } from '../../lang/input-error.ts'
import { LIMITS } from '../../lang/limits.ts'
import { check } from '../../lang/shape/check.ts'
import { converted, described, list, object, string } from '../../lang/shape/shape.ts'
import { deleteCheckpoint, restoreCheckpoint, saveCheckpoint } from '../../world/checkpoints.ts'
import { resetWorld } from '../../world/life-cycle.ts'
import { management, managementOfRegion, open } from '../needs.ts'
import { route, type Resource } from '../route.ts'

const plainName = converted(string, (text) => {
  if (!/^\w[\w.-]{0,127}$/.test(text))
    throw new InputError('expected up to 128 letters, digits, underscores, dots and dashes')
  return text
})

const checkpointShape = object({ name: string }, 'Checkpoint')
const regionShape = object({ name: string }, 'Region')
const done = object({})

const health = route({
  method: 'GET',
  url: '/_mock/health',
  takesHead: true,
  name: 'readHealth',
  summary: 'Tell that the emulator is up',
  needs: open,
  reply: object({ status: described(string, 'Always ok', 'ok') }, 'Health'),
  ownsOperation: true,
  handle: () => ({ body: { status: 'ok' } }),
})

const reset = route({
  method: 'POST',
  url: '/_mock/reset',
  name: 'reset',
  summary: 'Go back to the starting world',
  description:
    'State, storage, faults, stubs, clock, quirks, journal and calls. Checkpoints stay, and the index goes on rising.',
  needs: management,
  body: object({}),
  reply: done,
  ownsOperation: true,
  async handle({ world }) {
    await resetWorld(world)
    return { body: {} }
  },
})

const checkpoints = [
  route({
    method: 'GET',
    url: '/_mock/checkpoints',
    name: 'listCheckpoints',
    summary: 'List checkpoints',
    needs: management,
    reply: list(checkpointShape),
    handle: ({ world }) => ({ body: [...world.checkpoints.keys()].map((name) => ({ name })) }),
  }),
  route({
    method: 'PUT',
    url: '/_mock/checkpoints/:name',
    name: 'saveCheckpoint',
    summary: "Save Nomad's state and the plugins' storage",
    description: 'Checkpoints live in memory, even with `--db`.',
    needs: management,
    body: object({}),
    reply: checkpointShape,
    refusals: () => [tooMany('checkpoints', LIMITS.controls)],
    ownsOperation: true,
    async handle({ regions, world, param }) {
      const name = check(plainName, param('name'), ['name'])
      await saveCheckpoint(world, name, () => regions.all())
      return { body: { name } }
    },
  }),
  route({
    method: 'POST',
    url: '/_mock/checkpoints/:name/restore',
    name: 'restoreCheckpoint',
    summary: 'Go back to a checkpoint',
    description: 'Faults, stubs, quirks, the clock, the journal and the calls stay as they are.',
    needs: management,
    body: object({}),
    reply: checkpointShape,
    refusals: () => [noSuch('checkpoint', 'seded', ['seeded'])],
    ownsOperation: true,
    async handle({ world, param }) {
      await restoreCheckpoint(world, param('name'))
      return { body: { name: param('name') } }
    },
  }),
  route({
    method: 'DELETE',
    url: '/_mock/checkpoints/:name',
    name: 'removeCheckpoint',
    summary: 'Delete a checkpoint',
    needs: management,
    reply: done,
    handle({ world, param }) {
      deleteCheckpoint(world, param('name'))
      return { body: {} }
    },
  }),
]

const regions = [
  route({
    method: 'GET',
    url: '/_mock/regions',
    name: 'listMockRegions',
    summary: 'List regions',
    needs: management,
    reply: list(regionShape),
    handle: ({ regions }) => ({ body: regions.names().map((name) => ({ name })) }),
  }),
  route({
    method: 'POST',
    url: '/_mock/regions',
    name: 'addRegion',
    summary: 'Add a region: another world, isolated and in memory',
    description: 'It starts as the first one did. Any Nomad client reaches it with `NOMAD_REGION`.',
    needs: management,
    body: object({ name: described(plainName, 'The name of the region', 'worker-1') }),
    reply: regionShape,
    replyStatus: 201,
    refusals: () => [regionExists('worker-1'), tooMany('added regions', LIMITS.controls)],
    ownsOperation: true,
    async handle({ regions, world, body, tokenSecret, caller }) {
      await regions.add(body.name, caller.token && { world, secret: tokenSecret })
      return { status: 201, body }
    },
  }),
  route({
    method: 'DELETE',
    url: '/_mock/regions/:name',
    name: 'removeRegion',
    summary: 'Delete a region',
    needs: managementOfRegion(({ param }) => param('name')),
    reply: done,
    refusals: () => [noSuch('region', 'worker-9', ['global'])],
    ownsOperation: true,
    async handle({ regions, param }) {
      await regions.remove(param('name'))
      return { body: {} }
    },
  }),
]

export const worldControls: Resource = {
  name: 'Control: worlds',
  description: 'Health, reset, checkpoints and regions.',
  routes: [health, reset, ...checkpoints, ...regions],
}
