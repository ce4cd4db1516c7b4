import type { Test } from 'tap'
import type { MockOptions } from '../../src/index.ts'
import { claimJob, type ClaimJobOptions } from './jobs.ts'
import { capability, volumeBody } from './volumes.ts'
import { startWorld } from './world.ts'

export type ClaimWorld = Awaited<ReturnType<typeof startClaimWorld>>

/** An emulator with two nodes, and short ways to arrange and read claims, until the test ends. */
export async function startClaimWorld(t: Test, options: MockOptions = {}) {
  return withClaimRequests(await startWorld(t, { nodes: 2, ...options }))
}

export function withClaimRequests(mock: Awaited<ReturnType<typeof startWorld>>) {
  const ask = mock.call
  return {
    ...mock,
    create: (id: string, accessMode?: string, fields = {}) =>
      ask(
        `PUT /v1/volume/csi/${id}/create`,
        volumeBody(id, { RequestedCapabilities: [capability(accessMode)], ...fields }),
      ),
    run: (id: string, source: string, job?: ClaimJobOptions) => ask('PUT /v1/jobs', claimJob(id, source, job)),

    async nodeId(name: string): Promise<string> {
      return (await ask('GET /v1/nodes')).find(({ Name }: any) => Name === name).ID
    },
    /** The client status of each of a job's allocations, oldest first. */
    async statuses(job: string): Promise<string[]> {
      const stubs: any[] = await ask(`GET /v1/job/${job}/allocations`)
      return stubs.sort((a, b) => a.CreateIndex - b.CreateIndex).map(({ ClientStatus }) => ClientStatus)
    },
    /** What the plugin's storage has attached, as `volume@node`. */
    async attachments(plugin = 'sim'): Promise<string[]> {
      const { Volumes } = await ask(`GET /v1/volumes/external?plugin_id=${plugin}`)
      return Volumes.flatMap(({ ExternalID, PublishedExternalNodeIDs }: any) =>
        (PublishedExternalNodeIDs ?? []).map((node: string) => `${ExternalID.replace(/^vol-/, '')}@${node}`),
      ).sort()
    },
    /** The CSI calls of the last request that made any. */
    async lastCalls() {
      return (await mock.journal.list()).findLast(({ calls }) => calls.length > 0)?.calls ?? []
    },
  }
}
