// Networks and services. They have no effect here, and are described only so that they read back as from Nomad.
import type { Budget } from '../../../lang/budget.ts'
import { goQuote } from '../../../lang/go-text.ts'
import {
  bool,
  converted,
  int,
  nullable,
  optional,
  slice,
  string,
  struct,
  type Of,
  type Shape,
} from '../../../lang/shape/shape.ts'
import {
  blocks,
  duration,
  emptyAs,
  labels,
  listOf,
  mapOf,
  opaque,
  SECOND,
  setFields,
  strings,
  unsetAs,
} from './fields.ts'

/** Nomad leaves a network's empty fields out. */
function compact<T extends object>(shape: Shape<T>): Shape<Partial<T>> {
  return converted(shape, (block) => Object.fromEntries(Object.entries(block).filter(([, set]) => set)) as Partial<T>)
}

const port = struct('api.Port', {
  Label: optional(string),
  Value: optional(int),
  To: optional(int),
  HostNetwork: emptyAs(string, 'default'),
  IgnoreCollision: optional(bool),
})
export type Port = Partial<Of<typeof port>>

export const network = compact(
  struct('api.NetworkResource', {
    Mode: optional(string),
    CIDR: optional(string),
    IP: optional(string),
    Hostname: optional(string),
    MBits: optional(int),
    DNS: optional(
      nullable(struct('api.DNSConfig', { Servers: slice(string), Searches: slice(string), Options: slice(string) })),
    ),
    CNI: optional(opaque),
    ReservedPorts: optional(listOf(compact(port))),
    DynamicPorts: optional(listOf(compact(port))),
  }),
)

const checkRestart = struct('api.CheckRestart', { Limit: int, Grace: nullable(duration), IgnoreWarnings: bool })
type CheckRestart = Of<typeof checkRestart>

const check = struct('api.ServiceCheck', {
  AddressMode: string,
  Args: strings,
  Body: string,
  CheckRestart: nullable(checkRestart),
  Command: string,
  Expose: bool,
  FailuresBeforeCritical: int,
  FailuresBeforeWarning: int,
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
  SuccessBeforePassing: int,
  TLSServerName: string,
  TLSSkipVerify: bool,
  TaskName: string,
  Timeout: duration,
  Type: string,
})

export const service = struct('structs.Service', {
  Address: string,
  AddressMode: emptyAs(string, 'auto'),
  CanaryMeta: labels,
  CanaryTags: strings,
  Checks: blocks(check),
  Cluster: emptyAs(string, 'default'),
  Connect: opaque,
  EnableTagOverride: bool,
  Identity: opaque,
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
  Weights: nullable(struct('api.ServiceWeights', { Passing: emptyAs(int, 1), Warning: emptyAs(int, 1) })),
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
    TaskName: own.TaskName || TaskName,
    CheckRestart: mergedCheckRestart(inherited, own.CheckRestart),
  }))
  return { ...rest, Name, TaskName, Checks: Checks ?? null }
}

function serviceName(name: string, owner: ServiceOwner): string {
  const BASE = [owner.JOB, owner.TASKGROUP, owner.TASK].filter(Boolean).join('-')
  const names = { ...owner, BASE }
  return name.replace(/\$\{(JOB|TASKGROUP|TASK|BASE)\}/g, (text, key: keyof typeof names) => names[key] || text) || BASE
}

function mergedCheckRestart(inherited: CheckRestart | null, own: CheckRestart | null): CheckRestart | null {
  if (!inherited && !own) return null
  return { Grace: SECOND, IgnoreWarnings: false, Limit: 0, ...setFields(inherited), ...setFields(own) }
}
