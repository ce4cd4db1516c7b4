// The ports that Nomad adds to a group's network for Connect.
import { createHash } from 'node:crypto'
import type { TaskGroup } from '../job.ts'

/** Changes the group. Each port is dynamic, and has the same number inside the network as outside. */
export function addPorts({ Networks }: TaskGroup, labels: string[]): void {
  const [network] = Networks ?? []
  if (!network || !Networks) return
  const present = new Set(network.DynamicPorts?.map(({ Label }) => Label))
  const added = [...new Set(labels)]
    .filter((Label) => !present.has(Label))
    .map((Label) => ({ HostNetwork: 'default', Label, To: -1 }))
  if (added.length === 0) return
  const fields = Object.entries({ ...network, DynamicPorts: [...(network.DynamicPorts ?? []), ...added] })
  Networks[0] = Object.fromEntries(fields.sort(([a], [b]) => (a < b ? -1 : 1)))
}

/** Six digits that tell a name apart, and are the same each time that the job is submitted. */
export function shortHash(text: string): string {
  return createHash('sha1').update(text).digest('hex').slice(0, 6)
}
