import type { Budget } from '../../../lang/budget.ts'
import { goQuote } from '../../../lang/go-text.ts'
import { bool, converted, int, nullable, slice, string, struct, type Of } from '../../../lang/shape/shape.ts'
import { connect } from './connect.ts'
import { blocks, duration, emptyAs, labels, mapOf, SECOND, strings, unsetAs } from './fields.ts'
import { identity } from './task.ts'

const checkRestart = struct('api.CheckRestart', { Limit: int, Grace: nullable(duration), IgnoreWarnings: bool })
export type CheckRestart = Of<typeof checkRestart>

/** A number of results in a row. */
const streak = converted(int, (count) => Math.max(count, 0))
const weight = converted(int, (given) => Math.max(given, 1))

const check = struct('api.ServiceCheck', {
  AddressMode: string,
  Args: strings,
  Body: string,
  CheckRestart: nullable(checkRestart),
  Command: string,
  Expose: bool,
  FailuresBeforeCritical: streak,
  FailuresBeforeWarning: streak,
  GRPCService: string,
  GRPCUseTLS: bool,
  Header: mapOf(slice(string)),
  InitialStatus: string,
  Interval: duration,
  Method: string,
  Name: string,
  Notes: string,
  OnUpdate: string,
  Path: string,
  PortLabel: string,
  Protocol: string,
  SuccessBeforePassing: streak,
  TLSServerName: string,
  TLSSkipVerify: bool,
  TaskName: string,
  Timeout: duration,
  Type: string,
})
export type Check = Of<typeof check>

const serviceIdentity = struct(identity.name, { ...identity.fields, ChangeSignal: string, Name: string })

export const service = struct('structs.Service', {
  Address: string,
  AddressMode: emptyAs(string, 'auto'),
  CanaryMeta: labels,
  CanaryTags: strings,
  Checks: blocks(check),
  Cluster: emptyAs(string, 'default'),
  Connect: nullable(connect),
  EnableTagOverride: bool,
  Identity: nullable(serviceIdentity),
  Kind: string,
  Meta: labels,
  Name: string,
  Namespace: unsetAs(string, 'default'),
  OnUpdate: emptyAs(string, 'require_healthy'),
  PortLabel: string,
  Provider: emptyAs(string, 'consul'),
  TaggedAddresses: labels,
  Tags: strings,
  TaskName: string,
  Weights: nullable(struct('api.ServiceWeights', { Passing: weight, Warning: weight })),
})
export type Service = Of<typeof service>

export const submittedService = struct('api.Service', { ...service.fields, CheckRestart: nullable(checkRestart) })

/** The names of what a service belongs to. `TASK` is empty for a group's service. */
export type ServiceOwner = Record<'JOB' | 'TASKGROUP' | 'TASK', string>

export function canonicalService(submitted: Of<typeof submittedService>, owner: ServiceOwner, budget: Budget): Service {
  const { CheckRestart: inherited, ...rest } = submitted
  // A short service can repeat a long name many times, and each of its checks does so again.
  const longestName = submitted.Name.length + submitted.Name.split('${').length * Object.values(owner).join().length
  const inheritedText = longestName + submitted.TaskName.length + submitted.OnUpdate.length
  budget.spend((1 + (submitted.Checks?.length ?? 0)) * inheritedText)
  const Name = serviceName(submitted.Name, owner)
  const TaskName = submitted.TaskName || owner.TASK
  const Checks = submitted.Checks?.map((own) => ({
    ...own,
    Name: own.Name || `service: ${goQuote(Name)} check`,
    OnUpdate: own.OnUpdate || submitted.OnUpdate,
    TaskName: (!owner.TASK && own.TaskName) || TaskName,
    CheckRestart: mergedCheckRestart(inherited, own.CheckRestart),
  }))
  return { ...rest, Name, TaskName, Checks: Checks ?? null }
}

function serviceName(name: string, owner: ServiceOwner): string {
  if (name === '') return [owner.JOB, owner.TASKGROUP, owner.TASK].filter(Boolean).join('-')
  const TASK = owner.TASK || 'group'
  const names = { ...owner, TASK, BASE: `${owner.JOB}-${owner.TASKGROUP}-${TASK}` }
  return name.replace(/\$\{(JOB|TASKGROUP|TASK|BASE)\}/g, (text, key: keyof typeof names) => names[key])
}

function mergedCheckRestart(inherited: CheckRestart | null, own: CheckRestart | null): CheckRestart | null {
  if (!inherited && !own) return null
  return {
    Grace: own?.Grace ?? inherited?.Grace ?? SECOND,
    IgnoreWarnings: own?.IgnoreWarnings || inherited?.IgnoreWarnings || false,
    Limit: inherited && !(own && own.Limit > 0) ? inherited.Limit : (own?.Limit ?? 0),
  }
}

/** Nomad names the identity of a Consul service, whatever the job called it. */
export function withIdentityNamed(service: Service): Service {
  const { Identity, Name, PortLabel, Provider, TaskName } = service
  if (!Identity || Provider !== 'consul') return service
  const names = { Name: `consul-service_${TaskName && `${TaskName}-`}${Name}-${PortLabel}`, ServiceName: Name }
  return { ...service, Identity: { ...Identity, ...names } }
}
