// Nomad refuses a stream by staying silent. One that it allows starts with a heartbeat.
import { scenario } from '../../harness/scenario.ts'
import { matrix } from './_matrix.ts'
import { streamRequests, type Request } from './_requests.ts'

const SILENCE_MS = 1500

export default scenario({ acl: true }, async (nomad) => {
  async function listen([line]: Request, token: string | null | undefined): Promise<string> {
    const headers: Record<string, string> = token === null ? {} : { 'X-Nomad-Token': token ?? nomad.target.token ?? '' }
    const url = nomad.target.address + line.replace('GET ', '')
    try {
      const response = await fetch(url, { headers, signal: AbortSignal.timeout(SILENCE_MS) })
      for await (const _chunk of response.body ?? []) return `${response.status} flows`
    } catch (error) {
      if ((error as Error).name !== 'TimeoutError') throw error
    }
    return 'silent'
  }

  await nomad.call('PUT /v1/namespace', { Name: 'apps' })
  await matrix(nomad, streamRequests(), listen, { atOnce: true })
})
