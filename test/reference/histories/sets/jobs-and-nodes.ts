// Jobs whose node is drained, falls silent, returns and runs full, while they are run, changed and slowly stopped.
// Each history has a node of its own, and node-1 takes what has to leave. No clock is moved: every wait is for hours,
// and ends only where an operation cuts it short.
import fc from 'fast-check'
import { withoutZeroValues } from '../../../parity/harness/entry.ts'
import { inOrder, nodeId } from '../../../parity/scenarios/claims/_claims.ts'
import { constraint, SECOND, sleepingJob } from '../../../parity/scenarios/jobs/_jobs.ts'
import { anyOf, weighted } from '../choices.ts'
import { operationSet, type Player } from '../history.ts'

const HOURS = 3 * 3600 * SECOND
const QUIET_MS = 3000
const MOST_ROUNDS = 50
const NODES = Array.from({ length: 8 }, (_, at) => `node-${at + 2}`)
const HEALTH = { MinHealthyTime: SECOND / 10, HealthyDeadline: HOURS }

/** Nomad drains a group in no fixed order, so the one with two allocations keeps them alike. */
const JOBS: Record<string, { type?: string; isPinned?: boolean; group?: object }> = {
  web: { group: { Update: { ...HEALTH, ProgressDeadline: 2 * HOURS } } },
  pair: { group: { Count: 2 } },
  db: { group: { Disconnect: { LostAfter: HOURS, Replace: false } } },
  // Disk is no part of a node's score, so other jobs go to the same node whether they are placed before this or after.
  big: { isPinned: true, group: { EphemeralDisk: { SizeMB: 80_000 } } },
  work: { type: 'batch', group: { Update: null } },
  agent: { type: 'system' },
}

const job = anyOf(...Object.keys(JOBS))
const of = (kind: string, fields: object = {}) => fc.record({ kind: fc.constant(kind), ...fields })

const operation = weighted<any>(
  [8, of('run', { job, release: anyOf(1, 2), count: anyOf(1, 2, 3), isSlow: anyOf(false, false, true) })],
  [2, of('stop', { job, purge: anyOf(false, false, true) })],
  [2, of('stop an allocation', { job })],
  [1, of('evaluate', { job })],
  [2, of('skip the delays')],
  [3, of('drain', { Deadline: anyOf(HOURS, HOURS, -1) })],
  [3, of('open the node')],
  [2, of('silence the node')],
)

/** Both servers' sides of a history get the same node. */
const nodeByScope = new Map<string, string>()

function jobOf({ scope, memory }: Player, { job: name, release = 1, count = 1, isSlow }: any) {
  const { type = 'service', isPinned, group } = JOBS[name]
  const node = memory.get('name')
  const where = { Affinities: [{ ...constraint('${node.unique.name}', '=', 'node-1'), Weight: -100 }] }
  const Constraints = [constraint('${node.unique.name}', 'set_contains_any', `${node},node-1`)]
  return sleepingJob(`${scope}-${name}`, {
    job: {
      Type: type,
      ...(isPinned || type === 'system' ? { NodePool: node } : { NodePool: 'all', Constraints, ...where }),
    },
    group: {
      Count: isPinned ? count : 1,
      ShutdownDelay: isSlow ? HOURS : null,
      // All of them at once, since which of several went would decide what a later count stops.
      Migrate: type === 'service' ? { ...HEALTH, MaxParallel: isPinned ? 3 : 1 } : null,
      ...group,
    },
    task: {
      Driver: 'raw_exec',
      Env: { RELEASE: `${release}` },
      LogConfig: { Disabled: true },
      Resources: { CPU: 10, MemoryMB: 10 },
    },
  })
}

async function listOf({ nomad, scope }: Player, kind: string): Promise<any[]> {
  return inOrder(await nomad.call(`GET /v1/${kind}?filter=${encodeURIComponent(`JobID matches "^${scope}-"`)}`))
}

const readNode = ({ nomad, memory }: Player) => nomad.call(`GET /v1/node/${memory.get('id')}`)
const hasNotEnded = ({ ClientStatus }: any) => ['pending', 'running', 'unknown'].includes(ClientStatus)

/** Gives up in silence, so that the comparison shows what did not come to rest. */
async function settle(player: Player): Promise<void> {
  if (!player.nomad.target.isReal) return
  let before: string | undefined
  for (let round = 0; round < MOST_ROUNDS; round++) {
    const state = await stateAtRest(player)
    if (state && state === before) return
    before = state
    await player.nomad.pause(state ? QUIET_MS : QUIET_MS / 3)
  }
}

/** Nothing while Nomad is known to have more to do. */
async function stateAtRest(player: Player): Promise<string | undefined> {
  const [allocations, evaluations] = await Promise.all([listOf(player, 'allocations'), listOf(player, 'evaluations')])
  const { ID, Status, Drain, DrainStrategy } = await readNode(player)
  if (evaluations.some((each) => each.Status === 'pending' && !each.WaitUntil)) return undefined
  if (DrainStrategy?.Deadline < 0) return undefined
  // Nomad takes a disconnected node down only at its next missed heartbeat.
  const isKept = (each: any) => each.JobID.endsWith('-db') && each.NodeID === ID && each.DesiredStatus === 'run'
  if (Status === 'disconnected' && !allocations.some(isKept)) return undefined
  return [Status, Drain, ...[...allocations, ...evaluations].map(({ ModifyIndex }) => ModifyIndex)].join()
}

/** A listed difference: Nomad may not notice that a drain is done, if something else has emptied the node. */
async function remindOfDrain(player: Player): Promise<void> {
  const { ID, Drain } = await readNode(player)
  const isAwaited = (each: any) => each.NodeID === ID && each.JobType !== 'system' && hasNotEnded(each)
  if (!Drain || (await listOf(player, 'allocations')).some(isAwaited)) return
  await act(player, { kind: 'drain', Deadline: HOURS })
  await settle(player)
}

async function noteState(player: Player): Promise<void> {
  await settle(player)
  if (player.nomad.target.isReal) await remindOfDrain(player)
  const { nomad, scope } = player
  const { Status, SchedulingEligibility, Drain } = await readNode(player)
  const allocations = await listOf(player, 'allocations')
  const brief = ({ JobVersion, NodeName, DesiredStatus, ClientStatus, DesiredDescription }: any) =>
    `v${JobVersion} ${NodeName} ${DesiredStatus}/${ClientStatus} ${DesiredDescription}`
  const jobs = (await nomad.call(`GET /v1/jobs?prefix=${scope}-`)).map(({ ID, Status, JobSummary }: any) => [
    ID.slice(scope.length + 1),
    {
      Status,
      Summary: withoutZeroValues(JobSummary.Summary.g),
      allocations: allocations
        .filter(({ JobID }) => JobID === ID)
        .map(brief)
        .sort(),
    },
  ])
  // Nomad collects the deployments that have ended on a timer.
  const deployments = (await listOf(player, 'deployments')).filter((each) => each.Status === 'running')
  nomad.note('the state', {
    node: { Status, SchedulingEligibility, Drain },
    jobs: Object.fromEntries(jobs),
    deployments: deployments.map(({ JobVersion, TaskGroups: { g } }) => [JobVersion, g.PlacedAllocs, g.HealthyAllocs]),
  })
}

async function skipDelays(player: Player): Promise<void> {
  const stopping = (await listOf(player, 'allocations')).filter(
    (each) => each.DesiredStatus === 'stop' && hasNotEnded(each),
  )
  for (const { ID } of stopping) await player.nomad.call(`PUT /v1/allocation/${ID}/stop?no_shutdown_delay=true`)
}

async function setHeartbeats(player: Player, areSent: boolean, triesLeft = 2): Promise<void> {
  const { nomad, memory } = player
  await nomad.target.setHeartbeats(memory.get('name'), areSent)
  try {
    await nomad.until('the node', async () => {
      await nomad.pause(QUIET_MS / 3)
      return ((await readNode(player)).Status === 'ready') === areSent
    })
  } catch (error) {
    if (areSent || triesLeft === 0) throw error
    // Now and then Nomad does not notice the silence. One more heartbeat sets its timer again.
    await nomad.target.setHeartbeats(memory.get('name'), true)
    await nomad.pause(20_000)
    await setHeartbeats(player, false, triesLeft - 1)
  }
}

async function openNode(player: Player): Promise<void> {
  const { Status } = await readNode(player)
  if (Status === 'ready')
    await player.nomad.call(`PUT /v1/node/${player.memory.get('id')}/drain`, { MarkEligible: true })
  else await setHeartbeats(player, true)
}

async function act(player: Player, operation: any): Promise<unknown> {
  const { nomad, scope, memory } = player
  const id = `${scope}-${operation.job}`
  switch (operation.kind) {
    case 'run':
      // A listed difference: a node that is silent does not learn of another shutdown delay.
      if ((await readNode(player)).Status === 'ready') memory.set(id, operation.isSlow)
      return nomad.call('PUT /v1/jobs', jobOf(player, { ...operation, isSlow: memory.get(id) }))
    case 'stop':
      return nomad.call(`DELETE /v1/job/${id}?purge=${operation.purge}`)
    case 'evaluate':
      return nomad.send(`PUT /v1/job/${id}/evaluate`)
    case 'skip the delays':
      return skipDelays(player)
    case 'drain':
      return nomad.call(`PUT /v1/node/${memory.get('id')}/drain`, { DrainSpec: { Deadline: operation.Deadline } })
    case 'open the node':
      return openNode(player)
    case 'silence the node':
      // A verdict on health that fell due in the silence would be reported on the return, and race with the rest.
      await nomad.pause(12_000)
      return setHeartbeats(player, false)
    default: {
      const isRunning = (each: any) =>
        each.JobID === id && each.DesiredStatus === 'run' && each.ClientStatus === 'running'
      const running = (await listOf(player, 'allocations')).filter(isRunning)
      const [chosen] = running.sort((a, b) => a.NodeName.localeCompare(b.NodeName) || a.Name.localeCompare(b.Name))
      return chosen && nomad.call(`PUT /v1/allocation/${chosen.ID}/stop`)
    }
  }
}

export default operationSet({
  needs: {
    nodes: NODES.length + 1,
    setups: {
      // So large that what other histories put there does not change its score.
      'node-1': { resources: { cpu: 1e6, cores: 2, memory: 1e6, disk: 1e6 } },
      ...Object.fromEntries(
        NODES.map((name) => [name, { pool: name, resources: { cpu: 1000, cores: 2, memory: 1000, disk: 200_000 } }]),
      ),
    },
  },
  length: 25,
  atOnce: NODES.length,
  operation,

  async begin(player) {
    const { nomad, scope, memory } = player
    const taken = new Set(nodeByScope.values())
    nodeByScope.set(scope, nodeByScope.get(scope) ?? (NODES.find((name) => !taken.has(name)) as string))
    memory.set('name', nodeByScope.get(scope)).set('id', await nodeId(nomad, memory.get('name')))
    await nomad.send('DELETE /v1/job/plugin-sim-monolith?purge=true') // Another history may be doing the same.
    for (const job of Object.keys(JOBS)) await nomad.call('PUT /v1/jobs', jobOf(player, { job }))
    const isUp = ({ ClientStatus }: any) => ClientStatus === 'running'
    await nomad.until('the jobs', async () => (await listOf(player, 'allocations')).filter(isUp).length === 7, 120)
    await settle(player)
  },

  async perform(player, operation) {
    await act(player, operation)
    await noteState(player)
  },

  async end(player) {
    const { nomad, scope } = player
    await setHeartbeats(player, true)
    for (const job of Object.keys(JOBS)) await nomad.call(`DELETE /v1/job/${scope}-${job}?no_shutdown_delay=true`)
    await openNode(player)
    await settle(player)
    for (const job of Object.keys(JOBS)) await nomad.call(`DELETE /v1/job/${scope}-${job}?purge=true`)
    if (nomad.target.isReal) nodeByScope.delete(scope)
  },
})
