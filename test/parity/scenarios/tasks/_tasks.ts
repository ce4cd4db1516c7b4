// Tasks that end the same way on both servers: a real one runs a shell, and an emulated one follows an exit rule.
import { withoutZeroValues } from '../../harness/entry.ts'
import type { Session } from '../../harness/scenario.ts'
import { inOrder } from '../claims/_claims.ts'
import { evaluated, SECOND } from '../jobs/_jobs.ts'

export interface TaskPlan {
  name?: string
  /** Seconds after which it exits, and with what. Without it, it runs on. */
  exit?: [after: number, code: number]
  hook?: string
  sidecar?: boolean
  leader?: boolean
}

export interface JobPlan {
  type?: string
  tasks?: TaskPlan[]
  group?: object
  job?: object
}

/** Nomad lengthens the wait for a restart by chance. */
export const JITTER = {
  hostFacts: ['StartDelay', 'start_delay'],
  mask: [[/(?<=restarting in )[1-9][\d.m]*s/g, '<delay>']] as [RegExp, string][],
}

export const NEVER_RESCHEDULED = { ReschedulePolicy: { Attempts: 0, Unlimited: false } }

export function restarts(Attempts: number, seconds = 1, Mode = 'fail') {
  return { RestartPolicy: { Attempts, Delay: seconds * SECOND, Mode, Interval: 600 * SECOND } }
}

export function jobOf(id: string, { type = 'batch', tasks = [{}], group, job }: JobPlan = {}): { Job: any } {
  const Tasks = tasks.map(({ name = 'main', exit, hook, sidecar = false, leader = false }) => ({
    Name: name,
    Driver: 'raw_exec',
    Config: exit
      ? { command: '/bin/sh', args: ['-c', `sleep ${exit[0]}; exit ${exit[1]}`] }
      : { command: '/bin/sleep', args: ['3600'] },
    Lifecycle: hook ? { Hook: hook, Sidecar: sidecar } : null,
    Leader: leader,
    Resources: { CPU: 10, MemoryMB: 32 },
  }))
  const Update = type.endsWith('batch') ? null : { MaxParallel: 0 }
  return { Job: { ID: id, Type: type, TaskGroups: [{ Name: 'app', Tasks, Update, ...group }], ...job } }
}

export async function addExitRule(nomad: Session, rule: object) {
  if (!nomad.target.isReal) await nomad.call('POST /_mock/exits', rule)
}

export async function start(nomad: Session, id: string, plan: JobPlan = {}) {
  for (const { name = 'main', exit } of plan.tasks ?? []) {
    if (exit) await addExitRule(nomad, { job: id, task: name, after: `${exit[0]}s`, code: exit[1] })
  }
  await evaluated(nomad, (await nomad.call('PUT /v1/jobs', jobOf(id, plan))).EvalID)
}

/** Moves the emulator's clock. On real Nomad, the waiting that follows takes that time. */
export async function letPass(nomad: Session, seconds: number) {
  if (!nomad.target.isReal) await nomad.call('POST /_mock/clock', { advance: `${seconds}s`, frozen: true })
}

/** Waits until the job's allocations have these statuses, oldest first, and the newest has tasks in these states. */
export function settled(nomad: Session, id: string, statuses: string[], states?: string): Promise<any[]> {
  const check = async () => {
    const evaluations: any[] = await nomad.call(`GET /v1/job/${id}/evaluations`)
    const allocations = inOrder(await nomad.call(`GET /v1/job/${id}/allocations`))
    const isBusy = evaluations.some(({ Status }) => Status === 'pending')
    const hasStatuses = String(allocations.map(({ ClientStatus }) => ClientStatus)) === String(statuses)
    return !isBusy && hasStatuses && (!states || statesOf(allocations.at(-1)) === states) ? allocations : undefined
  }
  return nomad.until(`job ${id} to be [${statuses}] ${states ?? ''}`, check, 120)
}

/** By the tasks' names, each with its restarts, as in `dead0 running1`. */
function statesOf({ TaskStates }: any): string {
  const tasks = Object.entries<any>(TaskStates ?? {}).sort(([a], [b]) => a.localeCompare(b))
  return tasks.map(([, { State, Restarts }]) => State + Restarts).join(' ')
}

/** Notes the job's status and summary, its allocations with their tasks, and what caused its evaluations. */
export async function noteRun(nomad: Session, title: string, id: string, statuses: string[], states?: string) {
  const allocations = (await settled(nomad, id, statuses, states)).map((allocation) => {
    const { JobVersion, DesiredStatus, DesiredDescription, ClientStatus, ClientDescription, TaskStates } = allocation
    const links = {
      isReplaced: Boolean(allocation.NextAllocation),
      isRescheduled: Boolean(allocation.RescheduleTracker),
    }
    const stub = { JobVersion, DesiredStatus, DesiredDescription, ClientStatus, ClientDescription, TaskStates }
    return withoutZeroValues({ ...stub, ...links })
  })
  const { Status, Version } = await nomad.call(`GET /v1/job/${id}`)
  const { Summary } = await nomad.call(`GET /v1/job/${id}/summary`)
  const causes = inOrder(await nomad.call(`GET /v1/job/${id}/evaluations`)).map(({ TriggeredBy }) => TriggeredBy)
  nomad.note(title, { Status, Version, Summary: withoutZeroValues(Summary), allocations, causes }, JITTER)
}

/** A token with just these capabilities in the default namespace. */
export async function tokenWith(nomad: Session, capability: string): Promise<string> {
  const Rules = `namespace "default" { capabilities = ["${capability}"] }`
  await nomad.call(`PUT /v1/acl/policy/${capability}`, { Name: capability, Rules })
  return (await nomad.call('PUT /v1/acl/token', { Type: 'client', Policies: [capability] })).SecretID
}
