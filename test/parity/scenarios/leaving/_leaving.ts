// Many jobs go through one timeline side by side, since real Nomad takes every second of it.
import { withoutZeroValues } from '../../harness/entry.ts'
import type { Session } from '../../harness/scenario.ts'
import { createVolumes, inOrder, nodeId, startPlugin } from '../claims/_claims.ts'
import { SECOND, VOLUME } from '../jobs/_jobs.ts'
import { addExitRule, letPass } from '../tasks/_tasks.ts'

export const seconds = (count: number) => count * SECOND

export interface TaskPlan {
  Name?: string
  /** Seconds that it takes to obey an interrupt. */
  stopsAfter?: number
  exit?: [after: number, code: number]
  [taskField: string]: unknown
}

export interface JobPlan {
  type?: string
  /** The numbers of the nodes that may run it. */
  nodes?: number[]
  /** Another one replaces the allocations. */
  release?: number
  Count?: number
  /** Without a CSI volume. Otherwise each allocation has one of its own. */
  isPlain?: boolean
  tasks?: TaskPlan[]
  [groupField: string]: unknown
}

function taskOf({ Name = 'main', stopsAfter, exit, ...fields }: TaskPlan, release: number) {
  const slow = stopsAfter && `trap '/bin/sleep ${stopsAfter}; exit 0' INT TERM; /bin/sleep 3600 & wait`
  const script = exit ? `/bin/sleep ${exit[0]}; exit ${exit[1]}` : slow
  return {
    Name,
    Driver: 'exec',
    Config: script ? { command: '/bin/dash', args: ['-c', script] } : { command: '/bin/sleep', args: ['3600'] },
    Env: { RELEASE: `${release}` },
    KillTimeout: seconds(stopsAfter ? 30 : 0.1),
    LogConfig: { Disabled: true },
    Resources: { CPU: 10, MemoryMB: 64 },
    ...fields,
  }
}

export function jobOf(id: string, plan: JobPlan): { Job: any } {
  const { type = 'service', nodes = [1, 2], release = 1, isPlain, tasks = [{}], ...fields } = plan
  const group = {
    Name: 'app',
    Update: type.endsWith('batch') ? null : { MaxParallel: 0 },
    Migrate: type === 'service' ? { MinHealthyTime: SECOND / 10 } : null,
    Volumes: isPlain ? null : { v: { ...VOLUME, Source: id, PerAlloc: (plan.Count ?? 1) > 1 } },
    Tasks: tasks.map((task) => taskOf(task, release)),
    ...fields,
  }
  const Constraints = [{ LTarget: '${node.unique.name}', Operand: 'regexp', RTarget: `^node-(${nodes.join('|')})$` }]
  return { Job: { ID: id, Type: type, Constraints, TaskGroups: [group] } }
}

export async function stageOf(nomad: Session, plans: Record<string, JobPlan>) {
  const ids = Object.keys(plans)
  const allocations = async (id: string): Promise<any[]> => inOrder(await nomad.call(`GET /v1/job/${id}/allocations`))
  const run = (id: string, changes?: JobPlan) => nomad.call('PUT /v1/jobs', jobOf(id, { ...plans[id], ...changes }))
  const evaluationsNoted = new Set<string>()
  let [startedAt, passed] = [0, 0]

  async function standingOf(id: string) {
    const { Status } = await nomad.call(`GET /v1/job/${id}`)
    const { Summary } = await nomad.call(`GET /v1/job/${id}/summary`)
    const volumes: any[] = await nomad.call('GET /v1/volumes?type=csi')
    const own = volumes.filter(({ ID }) => ID.replace(/\[\d+\]$/, '') === id)
    const evaluations = inOrder(await nomad.call(`GET /v1/job/${id}/evaluations`))
    const fresh = evaluations.filter(({ ID, Status }) => !evaluationsNoted.has(ID + Status))
    for (const { ID, Status } of fresh) evaluationsNoted.add(ID + Status)
    return {
      Status,
      Summary: withoutZeroValues(Summary.app),
      claims: own.reduce((sum, { CurrentWriters }) => sum + CurrentWriters, 0),
      allocations: (await allocations(id)).map(briefAllocation).sort(),
      deployments: inOrder(await nomad.call(`GET /v1/job/${id}/deployments`)).map(briefDeployment),
      evaluations: fresh.filter(doesSomething).map(briefEvaluation).sort(),
    }
  }

  /** Waits until the job has this many allocations that run, and that have their verdict if they are to get one. */
  function running(id: string, count = plans[id].Count ?? 1) {
    const isJudged = !plans[id].type?.endsWith('batch') && (plans[id].Update as any)?.HealthCheck !== 'manual'
    const isUp = ({ DesiredStatus, ClientStatus, DeploymentStatus }: any) =>
      DesiredStatus === 'run' && ClientStatus === 'running' && (!isJudged || DeploymentStatus?.Healthy)
    return nomad.until(`${id} to run`, async () => (await allocations(id)).filter(isUp).length === count, 150)
  }

  // The only controller, and so the storage, is on the node that stays.
  await letPass(nomad, 0)
  await Promise.all([startPlugin(nomad, 'disk', { type: 'controller' }), nomad.startPlugin('disk', { type: 'node' })])
  const [first, last] = [await nodeId(nomad, 'node-1'), await nodeId(nomad, `node-${nomad.needs.nodes ?? 1}`)]
  const setEligibility = (Eligibility: string) => nomad.call(`PUT /v1/node/${first}/eligibility`, { Eligibility })

  return {
    /** The ID of the last node, where every job starts. */
    node: last,
    allocations,
    run,
    running,

    /** `prepare` comes while the jobs still have no other node. */
    async begin(prepare?: () => Promise<unknown>): Promise<void> {
      if (first !== last) await setEligibility('ineligible')
      for (const [id, { Count = 1, isPlain, tasks = [] }] of Object.entries(plans)) {
        const volumes = Count > 1 ? Array.from({ length: Count }, (_, index) => `${id}[${index}]`) : [id]
        if (!isPlain) await createVolumes(nomad, volumes, { PluginID: 'disk' })
        for (const { Name: task = 'main', stopsAfter, exit } of tasks) {
          if (stopsAfter) await addExitRule(nomad, { job: id, task, after: 'never', stopsAfter: `${stopsAfter}s` })
          if (exit) await addExitRule(nomad, { job: id, task, after: `${exit[0]}s`, code: exit[1] })
        }
        await run(id)
        await nomad.pause(500)
      }
      for (const id of ids) await running(id)
      await prepare?.()
      await setEligibility('eligible')
      await nomad.pause(3000)
      await Promise.all(ids.map(standingOf))
    },

    /** The seconds that `reach` takes count from here. */
    startClock(): void {
      ;[startedAt, passed] = [Date.now(), 0]
    },

    async reach(second: number): Promise<void> {
      await nomad.pause(Math.max(0, startedAt + second * 1000 - Date.now()))
      await letPass(nomad, second - passed)
      passed = second
    },

    /** `without` leaves out the parts that race. */
    async note(title: string, only = ids, ...without: string[]): Promise<void> {
      const standings = await Promise.all(only.map(standingOf))
      for (const [at, standing] of standings.entries()) {
        const parts = Object.entries(standing).filter(([part]) => !without.includes(part))
        nomad.note(`${title}: ${only[at]}`, Object.fromEntries(parts))
      }
    },

    async stopAllocation(id: string, query = ''): Promise<void> {
      await nomad.call(`PUT /v1/allocation/${(await allocations(id))[0].ID}/stop${query}`)
    },

    async setHeartbeats(areSent: boolean): Promise<void> {
      await nomad.target.setHeartbeats(`node-${nomad.needs.nodes}`, areSent)
      const isReady = async () => (await nomad.call(`GET /v1/node/${last}`)).Status === 'ready'
      await nomad.until('the servers to notice', async () => (await isReady()) === areSent)
    },

    /** Nomad finds the claims of a lost allocation when any volume is next written. */
    async nudge(id: string): Promise<void> {
      await createVolumes(nomad, [id], { PluginID: 'disk' })
    },

    /** Nomad repeats the event of a missed heartbeat, and a node keeps only ten events. */
    noteNode: (title: string) =>
      nomad.step(title, `GET /v1/node/${last}`, {
        pick: ({ Status, SchedulingEligibility, Drain, LastDrain, LastMissedHeartbeatIndex }) => ({
          ...{ Status, SchedulingEligibility, Drain, drain: LastDrain?.Status },
          hasMissedHeartbeat: LastMissedHeartbeatIndex > 0,
        }),
      }),

    notePlugin: (title: string) =>
      nomad.step(title, 'GET /v1/plugin/csi/disk', {
        pick: ({ NodesHealthy, NodesExpected, Nodes }) => ({
          NodesHealthy,
          NodesExpected,
          on: Object.keys(Nodes).length,
        }),
      }),
  }
}

/** Without its index, since Nomad drains a group's allocations in no fixed order. */
function briefAllocation(stub: any): string {
  const { JobVersion, NodeName, DesiredStatus, ClientStatus, DesiredDescription, DeploymentStatus } = stub
  // Nomad repeats a task's events as it kills its siblings.
  const tasks = Object.entries<any>(stub.TaskStates ?? {}).map(([name, { State, Events }]) => {
    const events = Events.map(({ Type, ExitCode }: any) => (Type === 'Terminated' ? `Terminated ${ExitCode}` : Type))
    return `${name} ${State} (${[...new Set(events.slice(2))].join(', ')})`
  })
  return [
    `v${JobVersion} ${NodeName} ${DesiredStatus}/${ClientStatus}`,
    DesiredDescription,
    ['lost', 'unknown'].includes(ClientStatus) && stub.ClientDescription,
    ...Object.keys(withoutZeroValues(stub.DesiredTransition)),
    DesiredStatus === 'run' && `healthy=${DeploymentStatus?.Healthy ?? null}`,
    DeploymentStatus?.Canary && 'canary',
    stub.NextAllocation && 'replaced',
    stub.RescheduleTracker?.Events?.length && 'rescheduled',
    DesiredStatus === 'run' && stub.FollowupEvalID && 'followed up',
    ...tasks.sort(),
  ]
    .filter(Boolean)
    .join('; ')
}

function briefDeployment({ JobVersion, Status, TaskGroups: { app } }: any): string {
  const { DesiredTotal, PlacedAllocs, HealthyAllocs, UnhealthyAllocs } = app
  return `v${JobVersion} ${Status}: ${DesiredTotal} wanted, ${PlacedAllocs} placed, ${HealthyAllocs} healthy, ${UnhealthyAllocs} not`
}

function updatesOf({ PlanAnnotations }: any): Record<string, number> {
  return withoutZeroValues(PlanAnnotations?.DesiredTGUpdates?.app ?? {})
}

/** How many evaluations find nothing to do depends on Nomad's timing. */
function doesSomething(evaluation: any): boolean {
  const isIdle = (count: string) => count === 'Ignore' || (count === 'Place' && evaluation.Type === 'system')
  return evaluation.WaitUntil || evaluation.Status === 'blocked' || !Object.keys(updatesOf(evaluation)).every(isIdle)
}

function briefEvaluation(evaluation: any): string {
  const { TriggeredBy, Status, StatusDescription = '', WaitUntil, CreateTime } = evaluation
  const wait = WaitUntil ? `after ${Math.round((Date.parse(WaitUntil) - Number(CreateTime) / 1e6) / 5000) * 5}s` : ''
  return `${TriggeredBy} ${Status} ${JSON.stringify(updatesOf(evaluation))} ${wait} ${StatusDescription}`.trim()
}
