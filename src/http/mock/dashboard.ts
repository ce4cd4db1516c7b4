import { readFile } from 'node:fs/promises'
import { unknownPath } from '../../domain/refusals/http.ts'
import { RETAINED } from '../../lang/limits.ts'
import { bool, int, optional } from '../../lang/shape/shape.ts'
import { packageFile } from '../../runtime/package-files.ts'
import { activityOf } from '../../world/overview/activity.ts'
import { overviewOf } from '../../world/overview/overview.ts'
import type { Selection } from '../../world/overview/selection.ts'
import { activityShape, overviewShape } from '../../world/overview/shape.ts'
import { management, open } from '../needs.ts'
import { boolParameter, intParameter } from '../request/parameters.ts'
import { route, type RequestContext, type Resource } from '../route.ts'

const TYPES = new Map([
  ['index.html', 'text/html'],
  ['main.js', 'text/javascript'],
  ['style.css', 'text/css'],
])

// The page loads nothing from elsewhere, runs no inline script, and cannot be framed by another site.
const POLICY = "default-src 'self'; img-src data:; frame-ancestors 'none'"

const page = route({
  method: 'GET',
  url: '/_mock/ui',
  aliases: ['/_mock/ui/:file'],
  name: 'openDashboard',
  summary: 'Open the dashboard',
  needs: open,
  // The page itself says that its region is gone.
  anyRegion: true,
  async handle({ param }) {
    const file = param('file') || 'index.html'
    const type = TYPES.get(file)
    if (!type) throw unknownPath()
    return {
      headers: { 'Content-Type': `${type}; charset=utf-8`, 'Content-Security-Policy': POLICY },
      text: await readFile(packageFile(`dist/dashboard/${file}`), 'utf8'),
    }
  },
})

const USUAL_ROWS = 500

const SELECTION_QUERY = {
  search: 'Only rows that hold all of these words, in any case. A word in double quotes is a whole name',
  volume: 'Only rows that are about the CSI volume with this ID',
  namespace: 'That of `volume`. Default: `default`',
  limit: optional(int, `The most rows of each list, up to ${RETAINED.entries}. Default: ${USUAL_ROWS}`),
}

function selectionOf({ query, namespace }: RequestContext): Selection {
  const limit = intParameter(query, 'limit') ?? USUAL_ROWS
  const id = query.get('volume')
  return {
    search: query.get('search') ?? '',
    limit: Math.min(Math.max(limit, 0), RETAINED.entries),
    volume: id ? { namespace, id } : undefined,
  }
}

const overview = route({
  method: 'GET',
  url: '/_mock/overview',
  name: 'readOverview',
  summary: 'Read what the dashboard shows',
  description: '`problems` holds what needs attention, each with its reason and the way out. Long lists are cut short.',
  needs: management,
  query: {
    ...SELECTION_QUERY,
    prefix: 'Only volumes whose ID starts with this',
    journal: optional(bool, '`false` leaves out the last 100 requests'),
  },
  reply: overviewShape,
  async handle(call) {
    const { world, regions, query } = call
    const withJournal = !query.has('journal') || boolParameter(query, 'journal')
    const request = { ...selectionOf(call), prefix: query.get('prefix') ?? '', withJournal }
    return { body: await overviewOf(world, regions.names(), request) }
  },
})

const activity = route({
  method: 'GET',
  url: '/_mock/overview/activity',
  name: 'readActivity',
  summary: 'Search the journal as the dashboard does',
  description: 'Repeats are folded, and CSI calls that no request caused have rows of their own.',
  needs: management,
  query: { ...SELECTION_QUERY, failed: optional(bool, '`true` leaves only what failed, or has a call that failed') },
  reply: activityShape,
  handle: (call) => ({ body: activityOf(call.world, selectionOf(call), boolParameter(call.query, 'failed')) }),
})

export const dashboard: Resource = {
  name: 'Control: pages',
  description: 'The dashboard and the documentation.',
  routes: [page, overview, activity],
}
