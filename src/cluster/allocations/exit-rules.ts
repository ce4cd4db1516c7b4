import { appliesTo, exitPlanOf, type ExitRule, type ExitRuleSpec } from '../../domain/allocations/exit-rule.ts'
import type { GroupRun } from '../../domain/allocations/group.ts'
import type { ExitPlan, SlowStop } from '../../domain/allocations/task-states.ts'
import { isDirectClaim } from '../../domain/claims/direct.ts'
import type { Job, Task } from '../../domain/jobs/job.ts'
import { noSuch, tooMany } from '../../domain/refusals/control.ts'
import { addTo } from '../../lang/collections.ts'
import { LIMITS } from '../../lang/limits.ts'
import type { Store } from '../../store/store.ts'
import type { Cluster } from '../cluster.ts'

export function addExitRule({ store: { exitRules, outputs, ledger } }: Cluster, spec: ExitRuleSpec): ExitRule {
  if (exitRules.all().length >= LIMITS.controls) throw tooMany('exit rules', LIMITS.controls)
  const { stdout, stderr, ...rest } = spec
  return ledger.atomically(() => exitRules.add({ ...rest, outputId: outputs.add({ stdout, stderr }) }))
}

export function listExitRules({ store: { exitRules, outputs } }: Cluster): (ExitRuleSpec & { id: string })[] {
  const rules = exitRules.all()
  const texts = outputs.among(rules.flatMap(({ outputId }) => outputId ?? []))
  return rules.map(({ outputId = '', applied, ...rule }) => ({ ...rule, ...texts.get(outputId) }))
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

/** How a task that starts now will end. Runs inside a write. */
export function planExit(cluster: Cluster, job: Job, task: Task): ExitPlan | undefined {
  const [rule] = rulesFor(cluster.store, job, task)
  return rule && useRule(cluster, rule)
}

/** How a task obeys a stop, by a rule that has come since it started. Runs inside a write. */
export function planStop(cluster: Cluster, job: Job, task: Task): SlowStop | undefined {
  const [rule] = rulesFor(cluster.store, job, task)
  return rule?.stopsAfter ? useRule(cluster, rule).slowStop : undefined
}

/** What `planExit` and `planStop` would give for one allocation from now on, without using a rule up. */
export function expectedPlans({ store, clock }: Cluster, job: Job): Pick<GroupRun, 'planExit' | 'planStop'> {
  const uses = new Map<string, number>()
  const next = (task: Task): ExitRule | undefined =>
    rulesFor(store, job, task).find(({ id, times = Infinity }) => (uses.get(id) ?? 0) < times)
  const use = (rule: ExitRule, time: number): ExitPlan => {
    addTo(uses, rule.id, 1)
    return exitPlanOf(rule, time)
  }
  return {
    planExit(task, time) {
      const rule = next(task)
      return rule && use(rule, time)
    },
    planStop(task) {
      const rule = next(task)
      return rule?.stopsAfter ? use(rule, clock.now()).slowStop : undefined
    },
  }
}

/** Those that apply, oldest first. */
function rulesFor({ exitRules }: Store, job: Job, task: Task): ExitRule[] {
  return isDirectClaim(job) ? [] : exitRules.all().filter((rule) => appliesTo(rule, job, task))
}

function useRule({ store: { exitRules }, clock }: Cluster, rule: ExitRule): ExitPlan {
  const { times, applied = 0 } = rule
  if (times === 1) exitRules.delete(rule)
  else exitRules.update({ ...rule, times: times && times - 1, applied: applied + 1 })
  return exitPlanOf(rule, clock.now())
}
