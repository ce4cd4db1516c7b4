// Jobs that compete for the memory, the disk and one static port of a small node.
import fc from 'fast-check'
import { createShared, jobOf, SMALL, staticPort } from '../../../parity/scenarios/room/_room.ts'
import { anyOf, weighted } from '../choices.ts'
import { operationSet, type Player } from '../history.ts'

/** Each keeps its type for life, as Nomad demands. */
const TYPES: Record<string, string> = { web: 'service', db: 'service', work: 'batch', agent: 'system' }
const UNBLOCKING_MS = 1000

const name = anyOf('web', 'web', 'db', 'db', 'work', 'agent')
const run = fc.record({
  name,
  count: anyOf(1, 1, 2, 3),
  memory: anyOf(100, 100, 400, 400, 700, 1200),
  disk: anyOf(300, 300, 1500),
  hasPort: anyOf(false, false, true),
})
const operation = weighted<any>([4, run], [2, fc.record({ name, purge: fc.boolean() })])

function bodyOf({ scope }: Player, { name, count, memory, disk, hasPort }: any) {
  const Type = TYPES[name]
  const group = {
    Count: Type === 'system' ? 1 : count,
    EphemeralDisk: { SizeMB: disk },
    ...(hasPort && staticPort(5432)),
  }
  const Update = { service: { MaxParallel: 0 }, system: { MaxParallel: 1, MinHealthyTime: 100_000_000 } }[Type] ?? null
  return jobOf(`${scope}-${name}`, { job: { Type }, group: { ...group, Update }, resources: { MemoryMB: memory } })
}

/** For each job, the versions that run, and what its blocked evaluation waits for. */
async function settledState({ nomad, scope }: Player) {
  const ofJobs = async (path: string): Promise<any[]> =>
    (await nomad.call(`GET /v1/${path}`)).filter(({ JobID }: any) => JobID.startsWith(`${scope}-`))
  const isBusy = ({ Status, DesiredStatus, ClientStatus }: any) =>
    [Status, ClientStatus].includes('pending') || (DesiredStatus === 'stop' && ClientStatus === 'running')
  const isQuiet = async () => ![...(await ofJobs('evaluations')), ...(await ofJobs('allocations'))].some(isBusy)
  await nomad.until('the jobs to settle', isQuiet)
  await nomad.pause(UNBLOCKING_MS)
  await nomad.until('the blocked jobs to settle', isQuiet)

  const [allocations, evaluations] = [await ofJobs('allocations'), await ofJobs('evaluations')]
  return Object.keys(TYPES).map((name) => {
    const own = (all: any[]) => all.filter(({ JobID }) => JobID === `${scope}-${name}`)
    const running = own(allocations).filter(({ ClientStatus }) => ClientStatus === 'running')
    const isBlocked = own(evaluations).some(({ Status }) => Status === 'blocked')
    return { name, running: running.map(({ JobVersion }) => JobVersion).sort(), isBlocked }
  })
}

export default operationSet({
  needs: { setups: { 'node-1': SMALL } },
  length: 25,
  operation,
  begin: ({ nomad }) => createShared(nomad),

  async perform(player, operation) {
    const { nomad, scope } = player
    const id = `${scope}-${operation.name}`
    if ('purge' in operation) {
      await nomad.send(`DELETE /v1/job/${id}?purge=${operation.purge}`)
    } else {
      const body = bodyOf(player, operation)
      const pick = ({ FailedTGAllocs }: any) => [
        FailedTGAllocs?.app.DimensionExhausted,
        FailedTGAllocs?.app.CoalescedFailures,
      ]
      await nomad.step('its plan', `PUT /v1/job/${id}/plan`, { body, pick, races: true })
      await nomad.call('PUT /v1/jobs', body)
    }
    const state = await settledState(player)
    nomad.note('the state', state)
    // Which of two blocked jobs Nomad gives the room is a matter of chance.
    if (state.filter(({ isBlocked }) => isBlocked).length > 1) {
      await nomad.call(`DELETE /v1/job/${id}?purge=true`)
      await settledState(player)
    }
  },

  async end(player) {
    for (const name of Object.keys(TYPES)) await player.nomad.call(`DELETE /v1/job/${player.scope}-${name}?purge=true`)
    await settledState(player)
  },
})
