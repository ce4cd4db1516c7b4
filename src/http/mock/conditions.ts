import { described } from '../../lang/shape/shape.ts'
import { clockChangeShape, clockReadingShape, planMove, readClock } from '../../world/clock-change.ts'
import { quirkSwitchesShape, readQuirks, setQuirks } from '../../world/quirk-switches.ts'
import { management } from '../needs.ts'
import { route, type Resource } from '../route.ts'

const clock = [
  route({
    method: 'GET',
    url: '/_mock/clock',
    name: 'readClock',
    summary: 'Read the clock, and the work that is due',
    needs: management,
    reply: clockReadingShape,
    handle: ({ world }) => ({ body: readClock(world) }),
  }),
  route({
    method: 'POST',
    url: '/_mock/clock',
    name: 'changeClock',
    summary: 'Set, advance or freeze the clock, play the work that is due, or set the lag',
    description: 'Token expiry, timestamps and retries follow it. Whatever becomes due has happened by the reply.',
    needs: management,
    body: described(clockChangeShape, 'What to change', { advance: '2h' }),
    reply: clockReadingShape,
    ownsOperation: true,
    async handle({ world, body }) {
      await world.operations.moveClock(() => planMove(world, body))
      return { body: readClock(world) }
    },
  }),
]

const quirks = [
  route({
    method: 'GET',
    url: '/_mock/quirks',
    name: 'readQuirks',
    summary: 'Read which quirks are on',
    needs: management,
    reply: quirkSwitchesShape,
    handle: ({ world }) => ({ body: readQuirks(world.quirks) }),
  }),
  route({
    method: 'PUT',
    url: '/_mock/quirks',
    name: 'setQuirks',
    summary: 'Switch quirks on or off',
    description: 'Those that the body leaves out stay as they are.',
    needs: management,
    body: described(quirkSwitchesShape, 'By name', { 'snapshot-ignores-stored-secrets': true }),
    reply: quirkSwitchesShape,
    handle({ world, body }) {
      setQuirks(world.quirks, body)
      return { body: readQuirks(world.quirks) }
    },
  }),
]

export const conditionControls: Resource = {
  name: 'Control: clock and quirks',
  description: 'The conditions that a test runs under.',
  routes: [...clock, ...quirks],
}
