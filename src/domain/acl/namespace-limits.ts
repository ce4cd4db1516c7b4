// A namespace's `Capabilities` limit the task drivers and network modes of its jobs.
import type { Job } from '../jobs/job.ts'
import type { Refusal } from '../refusal.ts'
import { notAllowedInNamespace } from '../refusals/namespaces.ts'
import type { Namespace } from './records.ts'

/** Nomad reports the network modes only when the drivers are in order. */
export function namespaceLimitFault({ name, capabilities }: Namespace, { TaskGroups }: Job): Refusal | undefined {
  if (!capabilities) return undefined
  const drivers = TaskGroups.flatMap(({ Tasks }) => Tasks).map(({ Driver }) => Driver)
  const badDrivers = ruledOut(drivers, capabilities.EnabledTaskDrivers, capabilities.DisabledTaskDrivers)
  if (badDrivers.length > 0) return notAllowedInNamespace('task driver', badDrivers, name)

  const modes = TaskGroups.flatMap(({ Networks }) => Networks ?? []).map(({ Mode }) => Mode || 'host')
  const badModes = ruledOut(modes, capabilities.EnabledNetworkModes, capabilities.DisabledNetworkModes)
  return badModes.length > 0 ? notAllowedInNamespace('group network mode', badModes, name) : undefined
}

function ruledOut(used: string[], enabled: string[] | null, disabled: string[] | null): string[] {
  return used.filter((name) => disabled?.includes(name) || (enabled?.length && !enabled.includes(name)))
}
