import { readFile } from 'node:fs/promises'
import { unknownPath } from '../../domain/refusals/http.ts'
import { packageFile } from '../../runtime/package-files.ts'
import { overviewShape } from '../../world/overview-shape.ts'
import { overviewOf } from '../../world/overview.ts'
import { management, open } from '../needs.ts'
import { route, type Resource } from '../route.ts'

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
  summary: 'Open the dashboard',
  needs: open,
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

const overview = route({
  method: 'GET',
  url: '/_mock/overview',
  summary: 'Read what the dashboard shows',
  description: 'Long lists are cut short.',
  needs: management,
  query: { prefix: 'Only volumes whose ID starts with this' },
  reply: overviewShape,
  handle: async ({ world, regions, query }) => ({
    body: await overviewOf(world, regions.names(), query.get('prefix') ?? ''),
  }),
})

export const dashboard: Resource = {
  name: 'Control: pages',
  description: 'The dashboard and the documentation.',
  routes: [page, overview],
}
