import { parseBool } from '../../lang/go-text.ts'
import { check, ShapeError } from '../../lang/shape/check.ts'
import { list, object, type StructShape } from '../../lang/shape/shape.ts'
import { unknownName } from '../../lang/suggest.ts'
import { callFilterShape, callShape } from '../../world/calls.ts'
import { journalEntryShape, journalFilterShape } from '../../world/journal.ts'
import { forgetRequests } from '../../world/life-cycle.ts'
import { management } from '../needs.ts'
import { route, type RequestContext, type Resource } from '../route.ts'

const ON_EVERY_ROUTE = ['region', 'pretty']

/** A filter that was ignored would let a test's assertion pass on the wrong entries. */
function filterOf<Filter>(shape: StructShape<Filter>, { query }: RequestContext): Filter {
  const given = [...query].filter(([name]) => !ON_EVERY_ROUTE.includes(name))
  const values = given.map(([name, text]) => {
    if (!Object.hasOwn(shape.fields, name))
      throw new ShapeError([], unknownName('filter', name, Object.keys(shape.fields)))
    if (query.getAll(name).length > 1) throw new ShapeError([name], 'can be given only once')
    return [name, shape.fields[name]?.kind === 'bool' ? (parseBool(text || 'true') ?? text) : text]
  })
  return check(shape, Object.fromEntries(values))
}

export const journalControls: Resource = {
  name: 'Control: journal',
  description: 'What the program under test asked for, and what the plugins were asked in turn.',
  routes: [
    route({
      method: 'GET',
      url: '/_mock/journal',
      name: 'readJournal',
      summary: 'List requests',
      description:
        'The latest requests to `/v1` and `/_mock/claims`, oldest first, each with the CSI calls that it caused.',
      needs: management,
      query: journalFilterShape.fields,
      reply: list(journalEntryShape),
      handle: (call) => ({ body: call.world.journal.list(filterOf(journalFilterShape, call)) }),
    }),
    route({
      method: 'DELETE',
      url: '/_mock/journal',
      name: 'clearJournal',
      summary: 'Empty the journal',
      description: 'The calls and least-privilege policies start afresh too.',
      needs: management,
      reply: object({}),
      handle({ world }) {
        forgetRequests(world)
        return { body: {} }
      },
    }),
    route({
      method: 'GET',
      url: '/_mock/calls',
      name: 'listCalls',
      summary: 'List CSI calls',
      description: 'The latest, oldest first, whatever caused them. Of secrets it keeps the keys only.',
      needs: management,
      query: callFilterShape.fields,
      reply: list(callShape),
      handle: (call) => ({ body: call.world.calls.list(filterOf(callFilterShape, call)) }),
    }),
    route({
      method: 'DELETE',
      url: '/_mock/calls',
      name: 'clearCalls',
      summary: 'Empty the list of CSI calls',
      description: "The journal's entries keep theirs.",
      needs: management,
      reply: object({}),
      handle({ world }) {
        world.calls.clearList()
        return { body: {} }
      },
    }),
  ],
}
