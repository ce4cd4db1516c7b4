import { scenario } from '../../harness/scenario.ts'
import { matrix } from './_matrix.ts'
import { arrange, searchRequests } from './_requests.ts'

export default scenario({ acl: true }, async (nomad) => {
  await arrange(nomad)
  await matrix(nomad, searchRequests(), async ([line, body], token) => {
    const { status, text, json } = await nomad.send(line, { body, token })
    if (status !== 200) return `${status} ${text}`
    // Under `*` the emulator finds less on purpose, and how many evaluations there are depends on timing.
    const counts = Object.entries<unknown[] | null>(json.Matches ?? {}).map(([context, found]) =>
      line.endsWith('*') || context === 'evals' ? context : `${context}:${found?.length ?? 0}`,
    )
    return [status, ...counts.sort()].join(' ')
  })
})
