// The differences between two versions of a job: for a plan, and for its history.
import { needsReplacement } from '../../domain/jobs/changes.ts'
import { jobStateFields, type Job, type Task, type TaskGroup } from '../../domain/jobs/job.ts'
import { redactSimulation } from '../../domain/jobs/redact.ts'
import { compareBytes } from '../../lang/go-text.ts'
import {
  blockDiffs,
  configDiffs,
  diffType,
  fieldDiffs,
  fieldOf,
  isChange,
  objectDiffs,
  orNull,
  type DiffType,
  type FieldDiff,
  type ObjectDiff,
  type Pair,
} from './block-diff.ts'

const NOT_COMPARED = [...Object.keys(jobStateFields), 'ID', 'NomadTokenID']

// The blocks that are compared, in Nomad's order. A repeated one is shown under its name in the singular.
const PLACEMENT = ['Constraints', 'Affinities', 'Spreads']
const JOB_BLOCKS = ['Datacenters', ...PLACEMENT, 'Periodic', 'ParameterizedJob', 'UI']
const GROUP_POLICIES = ['RestartPolicy', 'Migrate', 'ReschedulePolicy', 'EphemeralDisk', 'Consul']
const TASK_BLOCKS = ['Resources', 'LogConfig', 'Artifacts', 'Services', 'Vault', 'Templates', 'Identity', 'Identities']

/** By group, how many allocations a plan would create, destroy and so on. */
export type PlannedUpdates = (group: string) => Record<string, number>

export function jobDiff(before: Job | undefined, after: Job, planned?: PlannedUpdates): object {
  const fields = fieldDiffs([before, after], NOT_COMPARED).filter(isChange)
  const objects = namedBlocks([before, after], JOB_BLOCKS)
  const groups = byName(before?.TaskGroups, after.TaskGroups).map(([name, pair]) => {
    const isReplaced = before !== undefined && needsReplacement(before, after, name)
    return groupDiff(name, pair, planned && { updates: planned(name), isReplaced })
  })
  const Type = typeOf([before, after], [...fields, ...objects, ...groups])
  return { Fields: orNull(fields), ID: after.ID, Objects: orNull(objects), TaskGroups: orNull(groups), Type }
}

interface GroupPlan {
  updates: Record<string, number>
  isReplaced: boolean
}

function groupDiff(Name: string, pair: Pair<TaskGroup>, plan: GroupPlan | undefined) {
  const fields = fieldDiffs(pair, ['Name']).filter(isChange)
  const volumes = fieldOf(pair, 'Volumes')
  const objects = [
    ...namedBlocks(pair, [...PLACEMENT, ...GROUP_POLICIES]),
    ...objectDiffs('Update', fieldOf(pair, 'Update'), ['Stagger']),
    ...namedBlocks(pair, ['Disconnect', 'Networks', 'Scaling', 'Services']),
    ...Object.keys({ ...volumes[0], ...volumes[1] }).flatMap((key) => objectDiffs('Volume', fieldOf(volumes, key))),
  ]
  const tasks = byName(pair[0]?.Tasks, pair[1]?.Tasks).map(([name, task]) => taskDiff(name, task, plan))
  return {
    Fields: orNull(plan ? fields.map(withCountEffect) : fields),
    Name,
    Objects: orNull(objects),
    Tasks: orNull(tasks),
    Type: typeOf(pair, [...fields, ...objects, ...tasks]),
    Updates: plan && Object.keys(plan.updates).length > 0 ? plan.updates : null,
  }
}

function taskDiff(Name: string, pair: Pair<Task>, plan: GroupPlan | undefined) {
  const fields = fieldDiffs(pair, ['Name']).filter(isChange).map(withoutSecrets)
  const objects = [
    ...namedBlocks(pair, PLACEMENT),
    ...configDiffs(fieldOf(pair, 'Config')),
    ...namedBlocks(pair, [...TASK_BLOCKS, 'Actions', 'VolumeMounts']),
  ]
  const Type = typeOf(pair, [...fields, ...objects])
  const edit = plan?.isReplaced ? 'create/destroy update' : 'in-place update'
  const effect = { Added: 'create', Deleted: 'destroy', Edited: edit, None: '' }[Type]
  const Annotations = plan && effect ? [`forces ${effect}`] : null
  return { Annotations, Fields: orNull(fields), Name, Objects: orNull(objects), Type }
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

function namedBlocks(pair: Pair, names: string[]): ObjectDiff[] {
  const singular = (name: string): string =>
    name === 'Datacenters' || name === 'Resources' ? name : name.replace(/ies$/, 'y').replace(/s$/, '')
  return names.flatMap((name) => blockDiffs(singular(name), fieldOf(pair, name)))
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
export function versionDiffs(versions: Job[]): object[] | null {
  return orNull(versions.slice(0, -1).map((job, at) => jobDiff(versions[at + 1], job)))
}
