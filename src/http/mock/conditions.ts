import { CLOCK_JUMPED } from '../../domain/refusals/control.ts'
import { described, list, object } from '../../lang/shape/shape.ts'
import { clockChangeShape, clockReadingShape, planMove, readClock } from '../../world/clock-change.ts'
import { journalEntryShape } from '../../world/journal.ts'
import { forgetRequests } from '../../world/life-cycle.ts'
import { quirkSwitchesShape, readQuirks, setQuirks } from '../../world/quirk-switches.ts'
import { management } from '../needs.ts'
import { hintHeader } from '../reply/hint.ts'
import { route, type Resource } from '../route.ts'

const clock = [
  route({
    method: 'GET',
    url: '/_mock/clock',
    summary: 'Read the clock',
    needs: management,
    reply: clockReadingShape,
    handle: ({ world }) => ({ body: readClock(world) }),
  }),
  route({
    method: 'POST',
    url: '/_mock/clock',
    summary: 'Set, advance or freeze the clock, or set the lag',
    description: 'Token expiry, timestamps and retries follow it. Whatever becomes due has happened by the reply.',
    needs: management,
    body: described(clockChangeShape, 'Any of the four', { advance: '2h' }),
    reply: clockReadingShape,
    ownsOperation: true,
    async handle({ world, body }) {
      const playedAll = await world.operations.moveClock(() => planMove(world, body))
      return { headers: hintHeader(playedAll ? undefined : CLOCK_JUMPED), body: readClock(world) }
    },
  }),
]

const quirks = [
  route({
    method: 'GET',
    url: '/_mock/quirks',
    summary: 'Read which quirks are on',
    needs: management,
    reply: quirkSwitchesShape,
    handle: ({ world }) => ({ body: readQuirks(world.quirks) }),
  }),
  route({
    method: 'PUT',
    url: '/_mock/quirks',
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

const journal = [
  route({
    method: 'GET',
    url: '/_mock/journal',
    summary: 'List the latest requests, oldest first, with the CSI calls that each caused',
    description: 'It holds requests to `/v1` and to `/_mock/claims`. Of secrets it keeps the keys only.',
    needs: management,
    reply: list(journalEntryShape),
    handle: ({ world }) => ({ body: world.journal.list() }),
  }),
  route({
    method: 'DELETE',
    url: '/_mock/journal',
    summary: 'Empty the journal',
    description: 'Least-privilege policies start afresh too.',
    needs: management,
    reply: object({}),
    handle({ world }) {
      forgetRequests(world)
      return { body: {} }
    },
  }),
]

export const conditionControls: Resource = {
  name: 'Control: clock, quirks and journal',
  description: 'The conditions that a test runs under, and the record of what it did.',
  routes: [...clock, ...quirks, ...journal],
}
