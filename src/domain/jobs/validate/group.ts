import { goQuote } from '../../../lang/go-text.ts'
import { isLongRunning, runsOnEveryNode, type Job, type TaskGroup } from '../job.ts'
import { networkProblems } from './network.ts'
import { constraintProblems, preferenceProblems } from './placement.ts'
import { disconnectProblems, migrateProblems, restartProblems, updateProblems } from './policies.ts'
import { nested, numbered, type Problems } from './problem.ts'
import { rescheduleProblems } from './reschedule.ts'
import { groupServiceProblems } from './services.ts'
import { volumeProblems } from './storage.ts'
import { taskProblems } from './task.ts'

export function* groupProblems(group: TaskGroup, job: Job): Problems {
  if (group.Name === '') yield 'Missing task group name'
  if (group.Name.includes('\0')) yield 'Task group name contains null character'
  if (group.Count < 0) yield "Task group count can't be negative"
  if (group.Tasks.length === 0) yield 'Missing tasks for task group'
  if (group.Disconnect) yield* disconnectProblems(group.Disconnect, job)
  yield* numbered('Constraint', group.Constraints, constraintProblems)
  yield* preferenceProblems({ Affinities: group.Affinities }, job.Type)
  yield* restartProblems(group.RestartPolicy)
  yield* preferenceProblems({ Spreads: group.Spreads }, job.Type)
  yield* policyProblems(group, job)
  yield* taskListProblems(group)
  for (const [name, volume] of Object.entries(group.Volumes ?? {})) {
    yield* nested(`Task group volume validation for ${name} failed: `, volumeProblems(volume, group, job))
  }
  yield* nested('Task group network validation failed: ', networkProblems(group))
  yield* groupServiceProblems(group)
  yield* nested('Task group scaling policy validation failed: ', scalingProblems(group, job))
  for (const task of group.Tasks) yield* nested(`Task ${task.Name} validation failed: `, taskProblems(task, group, job))
}

function* policyProblems({ ReschedulePolicy, EphemeralDisk, Update, Migrate }: TaskGroup, job: Job): Problems {
  if (ReschedulePolicy) {
    if (runsOnEveryNode(job)) yield 'System or sysbatch jobs should not have a reschedule policy'
    else yield* rescheduleProblems(ReschedulePolicy)
  }
  if (EphemeralDisk.SizeMB < 10) yield `minimum DiskMB value is 10; got ${EphemeralDisk.SizeMB}`
  if (Update) {
    if (!isLongRunning(job)) yield `Job type ${goQuote(job.Type)} does not allow update block`
    yield* updateProblems(Update)
  }
  if (Migrate) {
    if (job.Type === 'service') yield* migrateProblems(Migrate)
    else yield `Job type ${goQuote(job.Type)} does not allow migrate block`
  }
}

function* scalingProblems({ Name, Scaling, Count }: TaskGroup, job: Job): Problems {
  if (!Scaling) return
  const { Type, Min, Max } = Scaling
  const problems = [
    Type !== 'horizontal' && `scaling policy type ${goQuote(Type)} is not valid`,
    Type === 'horizontal' && job.ID === '' && 'missing target job',
    Type === 'horizontal' && Name === '' && 'missing target group',
    Max < 0 && 'maximum count must be specified and non-negative',
    Max >= 0 && Max < Min && 'maximum count must not be less than minimum count',
    Min < 0 && 'minimum count must be specified and non-negative',
    Count > Max && 'task group count must not be greater than maximum count in scaling policy',
    Count < Min && 'task group count must not be less than minimum count in scaling policy',
  ]
  for (const problem of problems) if (problem) yield `Scaling policy invalid: ${problem}`
}

function* taskListProblems({ Tasks }: TaskGroup): Problems {
  const positions = new Map<string, number>()
  for (const [at, { Name }] of Tasks.entries()) {
    if (Name === '') yield `Task ${at + 1} missing name`
    else if (positions.has(Name)) yield `Task ${at + 1} redefines '${Name}' from task ${positions.get(Name)}`
    else positions.set(Name, at + 1)
  }
  if (Tasks.filter(({ Leader }) => Leader).length > 1) yield 'Only one task may be marked as leader'
}
