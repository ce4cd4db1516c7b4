import { appliesTo, runTimeOf, type ExitRule, type ExitRuleSpec } from '../../domain/allocations/exit-rule.ts'
import type { TaskState } from '../../domain/allocations/task-states.ts'
import { isDirectClaim } from '../../domain/claims/direct.ts'
import type { Job, Task } from '../../domain/jobs/job.ts'
import { noSuch, tooMany } from '../../domain/refusals/control.ts'
import { LIMITS } from '../../lang/limits.ts'
import type { Cluster } from '../cluster.ts'

export function addExitRule({ store: { exitRules, ledger } }: Cluster, spec: ExitRuleSpec): ExitRule {
  if (exitRules.all().length >= LIMITS.exitRules) throw tooMany('exit rules', LIMITS.exitRules)
  return ledger.atomically(() => exitRules.add(spec))
}

/** Without an ID, all of them. A task that has started keeps the end that it was given. */
export function removeExitRules({ store: { exitRules, ledger } }: Cluster, id?: string): void {
  const rules = exitRules.all()
  const known = rules.map((rule) => rule.id)
  if (id !== undefined && !known.includes(id)) throw noSuch('exit rule', id, known)
  ledger.atomically(() => {
    for (const rule of rules) if ((id ?? rule.id) === rule.id) exitRules.delete(rule)
  })
}

/** How a task that starts now will end, by the oldest rule that applies. Runs inside a write. */
export function planExit({ store: { exitRules }, clock }: Cluster, job: Job, task: Task): TaskState['plannedExit'] {
  const rule = exitRules.all().find((candidate) => appliesTo(candidate, job, task))
  if (!rule || isDirectClaim(job)) return undefined
  if (rule.times === 1) exitRules.delete(rule)
  else if (rule.times) exitRules.update({ ...rule, times: rule.times - 1 })
  return { at: Math.floor(clock.now()) + runTimeOf(rule), code: rule.code ?? 0 }
}
