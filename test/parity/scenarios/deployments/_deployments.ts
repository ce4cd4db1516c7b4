import { withoutZeroValues } from '../../harness/entry.ts'
import type { Session, StepOptions } from '../../harness/scenario.ts'
import { inOrder } from '../claims/_claims.ts'
import { SECOND, sleepingJob, VOLUME, type Parts } from '../jobs/_jobs.ts'

export const MANUAL = { HealthCheck: 'manual' }
export const NOWHERE = { Constraints: [{ LTarget: '${node.unique.name}', Operand: '=', RTarget: 'none' }] }

/** Nomad's watcher gathers verdicts for about a second before it acts on them. */
const QUIET_MS = 2500

export interface Release extends Parts {
  /** Another one replaces the allocations. */
  release?: number
  count?: number
  update?: object
  volume?: string
}

export function releaseOf(id: string, { release = 1, count = 1, update, volume, job, group, task }: Release = {}) {
  const Volumes = volume && { v: { ...VOLUME, Source: volume } }
  return sleepingJob(id, {
    job,
    group: { Count: count, Update: { MinHealthyTime: SECOND / 10, ...update }, Volumes, ...group },
    task: { Driver: volume ? 'exec' : 'raw_exec', Env: { RELEASE: `${release}` }, KillTimeout: SECOND / 10, ...task },
  })
}

/** One job, and the steps of its story. Each notes how the job stands once nothing more happens by itself. */
export function storyOf(nomad: Session, id: string, reword = (allocation: string) => allocation) {
  const read = (part: string): Promise<any> => nomad.call(`GET /v1/job/${id}${part}`)
  const allocations = async (): Promise<any[]> => inOrder(await read('/allocations'))
  let evaluationsNoted = 0

  async function settle(): Promise<void> {
    const state = async () => {
      const lists = await Promise.all(['/deployments', '/evaluations', '/allocations'].map(read))
      return lists
        .flat()
        .map(({ ModifyIndex }) => ModifyIndex)
        .join()
    }
    await nomad.until(`${id} to settle`, async () => {
      const before = await state()
      await nomad.pause(QUIET_MS)
      return before === (await state())
    })
  }

  async function note(title: string): Promise<void> {
    await settle()
    const { Version, Stable, Status } = await read('')
    const evaluations = inOrder(await read('/evaluations'))
    const deployments = inOrder(await read('/deployments'))
    const versionOf = (deploymentId: string) => deployments.find(({ ID }) => ID === deploymentId)?.JobVersion ?? null
    const whole = await Promise.all((await allocations()).map(({ ID }) => nomad.call(`GET /v1/allocation/${ID}`)))
    nomad.note(`${id}: ${title}`, {
      job: { Version, Stable, Status },
      deployments: deployments.map(briefDeployment),
      allocations: whole.map((allocation) => reword(briefAllocation(allocation, versionOf))).sort(),
      evaluations: evaluations
        .slice(evaluationsNoted)
        .filter(doesSomething)
        .map((evaluation) => briefEvaluation(evaluation, versionOf)),
    })
    evaluationsNoted = evaluations.length
  }

  async function act(title: string, action: string, body: object = {}, options?: StepOptions): Promise<void> {
    const { ID } = await read('/deployment')
    const request = `PUT /v1/deployment/${action}/${ID}`
    const { status } = await nomad.step(title, request, { body: { DeploymentID: ID, ...body }, ...options })
    if (status === 200) await note('then')
  }

  return {
    read,
    allocations,
    settle,
    note,
    act,
    async run(title: string, release?: Release | { Job: object }): Promise<void> {
      await nomad.call('PUT /v1/jobs', release && 'Job' in release ? release : releaseOf(id, release))
      await note(title)
    },
    plan: (title: string, release: Release) =>
      nomad.step(title, `PUT /v1/job/${id}/plan`, {
        body: { ...releaseOf(id, release), Diff: true },
        pick: ({ Annotations, Diff }) => [Annotations, Diff.TaskGroups[0].Updates],
      }),
    /** Gives a verdict on each of the deployment's allocations that has none. */
    async judge(verdict: 'Healthy' | 'Unhealthy'): Promise<void> {
      const members: any[] = await nomad.call(`GET /v1/deployment/allocations/${(await read('/deployment')).ID}`)
      const open = members.filter(
        (member) => member.DesiredStatus === 'run' && typeof member.DeploymentStatus?.Healthy !== 'boolean',
      )
      await act(verdict, 'allocation-health', { [`${verdict}AllocationIDs`]: open.map(({ ID }) => ID) })
    },
    async stopAllocation(title: string, isChosen: (allocation: any) => boolean): Promise<void> {
      const { ID } = (await allocations()).find((each) => each.DesiredStatus === 'run' && isChosen(each))
      await nomad.call(`PUT /v1/allocation/${ID}/stop`)
      await note(title)
    },
    /** Lets time pass until this many seconds after the deployment began. */
    async reach(seconds: number, title: string): Promise<void> {
      const { CreateTime } = await read('/deployment')
      const time = Number(CreateTime) / 1e6 + seconds * 1000
      if (nomad.target.isReal) await nomad.pause(Math.max(0, time - Date.now()))
      else await nomad.call('POST /_mock/clock', { set: new Date(time).toISOString() })
      await note(title)
    },
  }
}

function briefDeployment({ JobVersion, Status, StatusDescription, ModifyTime, TaskGroups }: any) {
  const groups = Object.entries<any>(TaskGroups).map(([name, group]) => [
    name,
    withoutZeroValues({ ...group, PlacedCanaries: group.PlacedCanaries?.length }),
  ])
  return { JobVersion, Status, StatusDescription, ModifyTime, groups: Object.fromEntries(groups) }
}

/** Outside a deployment, Nomad's nodes judge health too, for the sake of drains. */
function briefAllocation(allocation: any, versionOf: (id: string) => number | null): string {
  const { Name, Job, DesiredStatus, ClientStatus, DesiredDescription = '', DesiredTransition = {} } = allocation
  const { Canary, Healthy } = (allocation.DeploymentID && allocation.DeploymentStatus) || {}
  return [
    `${Name} v${Job.Version} ${DesiredStatus}/${ClientStatus} deployment=${versionOf(allocation.DeploymentID)}`,
    Canary ? 'canary' : '',
    DesiredStatus === 'run' ? `healthy=${Healthy ?? null}` : '',
    ...Object.keys(withoutZeroValues(DesiredTransition)),
    DesiredDescription,
  ]
    .filter(Boolean)
    .join(' ')
}

/** How many of its evaluations find nothing to do depends on the watcher's timing. */
function doesSomething({ TriggeredBy, Type, PlanAnnotations }: any): boolean {
  const isIdle = (count: string) => count === 'Ignore' || (count === 'Place' && Type === 'system')
  const counts = Object.values<any>(PlanAnnotations?.DesiredTGUpdates ?? {}).map(withoutZeroValues)
  return TriggeredBy !== 'deployment-watcher' || !counts.flatMap(Object.keys).every(isIdle)
}

function briefEvaluation(evaluation: any, versionOf: (id: string) => number | null) {
  const { TriggeredBy, Status, DeploymentID, PlanAnnotations, QueuedAllocations } = evaluation
  const updates = withoutZeroValues(PlanAnnotations?.DesiredTGUpdates ?? null)
  return { TriggeredBy, Status, deployment: versionOf(DeploymentID), updates, QueuedAllocations }
}
