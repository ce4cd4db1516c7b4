import { formatDuration } from '../../../lang/duration.ts'
import { goQuote } from '../../../lang/go-text.ts'
import { comparesAllocations } from '../distinct.ts'
import type { Job, Task, TaskGroup } from '../job.ts'
import { proxyTaskProblems } from './connect.ts'
import { identityProblems, secretProblems, vaultProblems } from './credentials.ts'
import { artifactProblems, destinationProblems, templateProblems } from './files.ts'
import { constraintProblems, preferenceProblems } from './placement.ts'
import { broken, nested, numbered, prefixed, repeats, type Problems } from './problem.ts'
import { resourceProblems } from './resources.ts'
import { taskServiceProblems } from './services.ts'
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
  yield* nested('', taskServiceProblems(task, group))
  yield* numbered('Artifact', task.Artifacts, artifactProblems)
  yield* nested('Vault validation failed: ', vaultProblems(task))
  yield* templateProblems(task)
  yield* actionProblems(task)
  yield* prefixed('Dispatch Payload validation failed: ', destinationProblems('task/local', task.DispatchPayload?.File))
  if (task.Lifecycle && !LIFECYCLE_HOOKS.includes(task.Lifecycle.Hook)) {
    const { Hook } = task.Lifecycle
    yield `Lifecycle validation failed: ${Hook ? `invalid hook: ${Hook}` : 'no lifecycle hook provided'}`
  }
  yield* proxyTaskProblems(task, group)
  yield* mountProblems(task, group)
  if (task.CSIPluginConfig) yield* pluginProblems(task.CSIPluginConfig)
  for (const identity of [task.Identity, ...(task.Identities ?? [])]) {
    yield* nested(`Identity ${goQuote(identity.Name)} is invalid: `, identityProblems(identity))
  }
  yield* secretProblems(task)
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

function* logProblems({ LogConfig }: Task, { EphemeralDisk }: TaskGroup): Problems {
  const { MaxFiles, MaxFileSizeMB } = LogConfig
  if (MaxFiles < 1) yield `minimum number of files is 1; got ${MaxFiles}`
  if (MaxFileSizeMB < 1) yield `minimum file size is 1MB; got ${MaxFileSizeMB}`
  const storage = MaxFiles * MaxFileSizeMB
  if (storage >= EphemeralDisk.SizeMB) {
    yield `log storage (${storage} MB) must be less than requested disk capacity (${EphemeralDisk.SizeMB} MB)`
  }
}

function* actionProblems({ Actions }: Task): Problems {
  const isRepeated = repeats()
  for (const { Name, Command } of Actions ?? []) {
    const problems = broken([
      [Command === '', 'command cannot be empty'],
      [!/^[^\0\t\n\f\r ]{1,128}$/u.test(Name), `invalid name '${Name}'`],
    ])
    yield* nested(`Action ${Name} validation failed: `, problems)
    if (isRepeated(Name)) yield `Action ${Name} defined multiple times`
  }
}
