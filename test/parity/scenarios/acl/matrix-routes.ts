import { scenario } from '../../harness/scenario.ts'
import { matrix } from './_matrix.ts'
import { arrange, routeRequests } from './_requests.ts'

/** The namespaces whose records a reply shows, in itself or among its allocations. */
function namespacesShown(body: any): string[] {
  const records = Array.isArray(body) ? body : (body?.Allocations ?? [])
  return [...new Set<string>(records.flatMap((record: any) => record.Namespace ?? record.Name ?? []))].sort()
}

export default scenario({ acl: true }, async (nomad) => {
  await matrix(nomad, routeRequests(await arrange(nomad)), async ([line, body], token) => {
    const { status, text, json } = await nomad.send(line, { body, token })
    return `${status} ${status === 200 ? namespacesShown(json).join(' ') : text}`.trim()
  })
})
