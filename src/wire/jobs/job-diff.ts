// The differences between two versions of a job: for a plan, and for its history.
import type { Job, Task, TaskGroup } from '../../domain/jobs/job.ts'
import { redactSimulation } from '../../domain/jobs/redact.ts'
import { Budget } from '../../lang/budget.ts'
import { compareBytes } from '../../lang/go-text.ts'
import {
  diffType,
  fieldDiffs,
  isChange,
  orNull,
  partDiffs,
  type DiffType,
  type FieldDiff,
  type ObjectDiff,
  type Pair,
} from './block-diff.ts'
import { GROUP_LAYOUT, JOB_LAYOUT, TASK_LAYOUT } from './diff-layout.ts'

const CHANGED_IN_PLACE = ['KillTimeout', 'Service', 'Constraint', 'Affinity']

/** Null for a group that the plan says nothing of. */
type Updates = Record<string, number> | null

/** By group, how many allocations a plan would create, destroy and so on. */
export type PlannedUpdates = (group: string) => Updates

export function jobDiff(
  before: Job | undefined,
  after: Job,
  planned?: PlannedUpdates,
  budget = new Budget('the diff'),
): object {
  const fields = fieldDiffs([before, after], JOB_LAYOUT, budget)
  const objects = partDiffs([before, after], JOB_LAYOUT, budget)
  const groups = byName(before?.TaskGroups, after.TaskGroups).map(([name, pair]) =>
    groupDiff(name, pair, planned?.(name), budget),
  )
  const Type = typeOf([before, after], [...fields, ...objects, ...groups])
  return { Fields: orNull(fields), ID: after.ID, Objects: orNull(objects), TaskGroups: orNull(groups), Type }
}

/** Only a plan has `updates`, and only a plan tells what each change forces. */
function groupDiff(Name: string, [before, after]: Pair<TaskGroup>, updates: Updates | undefined, budget: Budget) {
  const isPlan = updates !== undefined
  const pair: Pair<TaskGroup> = [before, after]
  const fields = fieldDiffs(pair, GROUP_LAYOUT, budget).filter(
    (field) => field.Name !== 'ShutdownDelay' || (before && after),
  )
  const objects = partDiffs(pair, GROUP_LAYOUT, budget)
  const tasks = byName(before?.Tasks, after?.Tasks).map(([name, task]) => taskDiff(name, task, budget))
  const Type = diffType(pair)
  return {
    Fields: orNull(isPlan ? fields.map(withCountEffect) : fields),
    Name,
    Objects: orNull(objects),
    Tasks: orNull(isPlan ? tasks.map((task) => withTaskEffect(task, Type)) : tasks),
    Type,
    Updates: updates ?? null,
  }
}

interface TaskDiff extends ObjectDiff {
  Annotations: string[] | null
}

function taskDiff(Name: string, pair: Pair<Task>, budget: Budget): TaskDiff {
  const fields = fieldDiffs(pair, TASK_LAYOUT, budget).map(withoutSecrets)
  const objects = partDiffs(pair, TASK_LAYOUT, budget)
  return { Annotations: null, Fields: orNull(fields), Name, Objects: orNull(objects), Type: diffType(pair) }
}

/** Nomad goes by what the diff shows. The scheduler has its own rules, and may do otherwise. */
function withTaskEffect(task: TaskDiff, ofGroup: DiffType): TaskDiff {
  if (task.Type === 'None') return task
  const isInPlace = [...(task.Fields ?? []), ...(task.Objects ?? [])].every(({ Name }) =>
    CHANGED_IN_PLACE.includes(Name),
  )
  const edit = isInPlace ? 'in-place update' : 'create/destroy update'
  const effect = ofGroup === 'Added' ? 'create' : ofGroup === 'Deleted' ? 'destroy' : edit
  return { ...task, Annotations: [`forces ${effect}`] }
}

/** A changed secret shows as a change, but not what it was or is. */
function withoutSecrets(field: FieldDiff): FieldDiff {
  if (field.Name !== 'Env[CSI_SIM]') return field
  return { ...field, New: redactSimulation(field.New), Old: redactSimulation(field.Old) }
}

function withCountEffect(field: FieldDiff): FieldDiff {
  if (field.Name !== 'Count') return field
  return { ...field, Annotations: [Number(field.New) > Number(field.Old) ? 'forces create' : 'forces destroy'] }
}

function byName<T extends { Name: string }>(before: T[] = [], after: T[] = []): [string, Pair<T>][] {
  const [old, current] = [before, after].map((items) => new Map(items.map((item) => [item.Name, item])))
  const names = [...new Set([...before, ...after].map(({ Name }) => Name))].sort(compareBytes)
  return names.map((name) => [name, [old?.get(name), current?.get(name)]])
}

function typeOf(pair: Pair, parts: { Type: DiffType }[]): DiffType {
  if (!pair[0] || !pair[1]) return diffType(pair)
  return parts.some(isChange) ? 'Edited' : 'None'
}

/** For versions that are newest first: how each differs from the one before it. */
export function versionDiffs(versions: Job[], base?: Job): object[] | null {
  const budget = new Budget('the diff')
  return orNull(
    (base ? versions : versions.slice(0, -1)).map((job, at) =>
      jobDiff(base ?? versions[at + 1], job, undefined, budget),
    ),
  )
}
