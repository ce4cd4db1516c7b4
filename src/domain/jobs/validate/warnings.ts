import { goQuote } from '../../../lang/go-text.ts'
import type { Identity } from '../blocks/task.ts'
import type { Job, Task, TaskGroup } from '../job.ts'
import { collect, nested, prefixed, type Problems } from './problem.ts'

/** The `Warnings` of a reply: empty, or a list under a heading. */
export function jobWarnings(job: Job): string {
  const warnings = collect(warningsOf(job)).map(({ text }) => `\n* ${text.trim()}`)
  if (warnings.length === 0) return ''
  return `${warnings.length} ${warnings.length === 1 ? 'warning' : 'warnings'}:\n${warnings.join('')}`
}

function* warningsOf({ TaskGroups, Periodic }: Job): Problems {
  for (const group of TaskGroups) yield* nested(`Group ${goQuote(group.Name)} has warnings: `, groupWarnings(group))
  const promoting = TaskGroups.filter(({ Update }) => Update?.AutoPromote)
  if (promoting.length > 0 && TaskGroups.some(({ Update }) => Update?.Canary && !Update.AutoPromote)) {
    yield 'auto_promote must be true for all groups to enable automatic promotion'
  }
  if (Periodic?.Spec) yield 'cron is deprecated and may be removed in a future release. Use crons instead'
  for (const { Name, Identities, Vault } of TaskGroups.flatMap(({ Tasks }) => Tasks)) {
    const unused = Vault ? [] : (Identities ?? []).filter((identity) => identity.Name.startsWith('vault_'))
    for (const identity of unused) yield `Task ${Name} has an identity called ${identity.Name} but no vault block`
  }
  for (const { Name, Tasks } of TaskGroups) {
    for (const task of Tasks.filter(({ Resources }) => Resources.MemoryMaxMB !== 0)) {
      yield (
        `Memory oversubscription is not enabled; Task "${Name}.${task.Name}" memory_max value will be ignored. ` +
        'Update the Scheduler Configuration to allow oversubscription.'
      )
    }
  }
}

function* groupWarnings({ Count, Update, Networks, Services, Tasks }: TaskGroup): Problems {
  if (Update && Count > 1 && Update.MaxParallel > Count) {
    yield (
      `Update max parallel count is greater than task group count (${Update.MaxParallel} > ${Count}). ` +
      'A destructive change would result in the simultaneous replacement of all allocations.'
    )
  }
  if ((Networks?.[0]?.MBits ?? 0) > 0)
    yield 'mbits has been deprecated as of Nomad 0.12.0. Please remove mbits from the network block'
  yield* serviceWarnings(Services)
  for (const task of Tasks) yield* nested(`Task ${goQuote(task.Name)} has warnings: `, taskWarnings(task))
}

function* taskWarnings({ Resources, Identities, Services, Templates }: Task): Problems {
  if (Resources.IOPS) yield 'IOPS has been deprecated as of Nomad 0.9.0. Please remove IOPS from resource block.'
  if (Resources.Networks) {
    yield (
      'task network resources have been deprecated as of Nomad 0.12.0. ' +
      'Please configure networking via group network block.'
    )
  }
  for (const [at, { VaultGrace }] of (Templates ?? []).entries()) {
    if (VaultGrace === 0) continue
    yield (
      `Template[${at}] VaultGrace has been deprecated as of Nomad 0.11 and ignored since Vault 0.5. ` +
      'Please remove VaultGrace / vault_grace from template block.'
    )
  }
  for (const identity of Identities ?? []) {
    yield* nested('', prefixed(`Identity[${identity.Name}] `, identityWarnings(identity)))
  }
  yield* serviceWarnings(Services)
}

function* serviceWarnings(services: Task['Services']): Problems {
  for (const { Name, Identity } of services ?? []) {
    if (Identity) yield* prefixed(`Service ${goQuote(Name)}: `, identityWarnings(Identity))
  }
}

function* identityWarnings({ Name, Audience, TTL, Env, ChangeMode }: Identity): Iterable<string> {
  if (!Audience) yield 'identities without an audience are insecure'
  else if (Audience.length > 1) {
    yield 'while multiple audiences is allowed, it is more secure to use 1 audience per identity'
  }
  if (TTL === 0 && Name !== '' && Name !== 'default') yield 'identities without an expiration are insecure'
  if (Env && ChangeMode !== 'restart') {
    yield 'using env=true without change_mode="restart" may result in task not getting updated identity'
  }
}
