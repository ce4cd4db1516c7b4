import { posix } from 'node:path'
import { formatDuration } from '../../../lang/duration.ts'
import type { Resources, Template } from '../blocks/task.ts'
import { comparesAllocations } from '../distinct.ts'
import type { Job, Task, TaskGroup } from '../job.ts'
import { servicePortProblems } from './network.ts'
import { constraintProblems, preferenceProblems } from './placement.ts'
import { nested, numbered, type Problems } from './problem.ts'
import { mountProblems, pluginProblems } from './storage.ts'

const LIFECYCLE_HOOKS = ['prestart', 'poststart', 'poststop']

export function* taskProblems(task: Task, group: TaskGroup, job: Job): Problems {
  yield* nameProblems(task.Name)
  if (task.Driver === '') yield 'Missing task driver'
  yield* timeoutProblems(task, group, job)
  yield* nested('', resourceProblems(task.Resources))
  yield* nested('', logProblems(task, group))
  for (const [at, constraint] of (task.Constraints ?? []).entries()) {
    yield* nested(`Constraint ${at + 1} validation failed: `, constraintProblems(constraint))
    if (comparesAllocations(constraint)) {
      yield `Constraint ${at + 1} has disallowed Operand at task level: ${constraint.Operand}`
    }
  }
  yield* preferenceProblems(task, job.Type)
  yield* nested('', servicePortProblems(task, group))
  yield* numbered('Artifact', task.Artifacts, ({ GetterSource }) => (GetterSource ? [] : ['source must be specified']))
  yield* numbered('Template', task.Templates, templateProblems)
  if (posix.join('task/local', task.DispatchPayload?.File ?? '').split('/')[0] === '..') {
    yield 'Dispatch Payload validation failed: destination escapes allocation directory'
  }
  if (task.Lifecycle && !LIFECYCLE_HOOKS.includes(task.Lifecycle.Hook)) {
    const { Hook } = task.Lifecycle
    yield `Lifecycle validation failed: ${Hook ? `invalid hook: ${Hook}` : 'no lifecycle hook provided'}`
  }
  yield* mountProblems(task, group)
  if (task.CSIPluginConfig) yield* pluginProblems(task.CSIPluginConfig)
}

function* nameProblems(name: string): Problems {
  if (name === '') yield 'Missing task name'
  else if (name === 'alloc') yield 'Task cannot be named "alloc"'
  else if (/[/\\]/.test(name)) yield 'Task name cannot include slashes'
  else if (name.includes('\0')) yield 'Task name cannot include null characters'
}

function* timeoutProblems({ KillTimeout, ShutdownDelay }: Task, { Update }: TaskGroup, job: Job): Problems {
  if (KillTimeout < 0) yield 'KillTimeout must be a positive value'
  const deadline = job.Type === 'service' && Update?.MaxParallel ? Update.ProgressDeadline : 0
  if (deadline > 0 && KillTimeout > deadline) {
    // The misspelling is Nomad's.
    yield `KillTimout (${formatDuration(KillTimeout)}) longer than the group's ProgressDeadline (${formatDuration(deadline)})`
  }
  if (ShutdownDelay < 0) yield 'ShutdownDelay must be a positive value'
}

function* resourceProblems(resources: Resources): Problems {
  const { CPU, Cores, MemoryMB, MemoryMaxMB, SecretsMB } = resources
  if (Cores > 0 && CPU > 0) yield "Task can only ask for 'cpu' or 'cores' resource, not both."
  yield* nested('', minimumProblems(resources))
  if (MemoryMaxMB > 0 && MemoryMaxMB < MemoryMB) {
    yield `MemoryMaxMB value (${MemoryMaxMB}) should be larger than MemoryMB value (${MemoryMB})`
  }
  if (SecretsMB > MemoryMB) yield `SecretsMB value (${SecretsMB}) cannot be larger than MemoryMB value (${MemoryMB})`
}

function* minimumProblems({ CPU, Cores, MemoryMB }: Resources): Problems {
  if (CPU < 1 && Cores === 0) yield `minimum CPU value is 1; got ${CPU}`
  if (MemoryMB < 10) yield `minimum MemoryMB value is 10; got ${MemoryMB}`
}

function* logProblems({ LogConfig }: Task, { EphemeralDisk }: TaskGroup): Problems {
  const { MaxFiles, MaxFileSizeMB } = LogConfig
  if (MaxFiles < 1) yield `minimum number of files is 1; got ${MaxFiles}`
  if (MaxFileSizeMB < 1) yield `minimum file size is 1MB; got ${MaxFileSizeMB}`
  const storage = MaxFiles * MaxFileSizeMB
  if (storage >= EphemeralDisk.SizeMB) {
    yield `log storage (${storage} MB) must be less than requested disk capacity (${EphemeralDisk.SizeMB} MB)`
  }
}

function* templateProblems({ SourcePath, EmbeddedTmpl, DestPath }: Template): Problems {
  if (SourcePath === '' && EmbeddedTmpl === '') yield 'Must specify a source path or have an embedded template'
  if (DestPath === '') yield 'Must specify a destination for the template'
}
