import { SECOND } from '../../blocks/fields.ts'
import * as hcl from '../schema.ts'
import { connect } from './connect.ts'
import { identity } from './resources.ts'

const { block, bool, duration, int, many, named, one, optional, string, strings, usually } = hcl

const labels = hcl.droppingEmpty(hcl.stringMap)
const checkRestart = one(block({ Grace: optional(duration), IgnoreWarnings: bool, Limit: int }))

const check = block({
  AddressMode: string,
  Advertise: string,
  Args: strings,
  Body: string,
  CheckRestart: checkRestart,
  Command: string,
  Expose: bool,
  FailuresBeforeCritical: int,
  FailuresBeforeWarning: int,
  GRPCService: string,
  GRPCUseTLS: bool,
  Header: { kind: 'map', read: hcl.readStrings, unset: null },
  InitialStatus: string,
  Interval: duration,
  Method: string,
  Name: string,
  Notes: string,
  OnUpdate: string,
  Path: string,
  PortLabel: named('port', string),
  Protocol: string,
  SuccessBeforePassing: int,
  TLSServerName: string,
  TLSSkipVerify: bool,
  TaskName: named('task', string),
  Timeout: duration,
  Type: string,
})

function canonicalizeChecks(service: hcl.Struct): void {
  const [inherited] = hcl.structsIn(service.CheckRestart)
  for (const each of hcl.structsIn(service.Checks)) {
    const [own] = hcl.structsIn(each.CheckRestart)
    each.OnUpdate ||= service.OnUpdate ?? ''
    for (const count of ['FailuresBeforeCritical', 'FailuresBeforeWarning', 'SuccessBeforePassing']) {
      if (Number(each[count]) < 0) each[count] = 0
    }
    if (!inherited && !own) continue
    each.CheckRestart = {
      Grace: own?.Grace ?? inherited?.Grace ?? SECOND,
      IgnoreWarnings: own?.IgnoreWarnings || inherited?.IgnoreWarnings || false,
      Limit: own?.Limit || inherited?.Limit || 0,
    }
  }
}

export const services = many(
  'service',
  block(
    {
      Address: string,
      AddressMode: usually(string, 'auto'),
      CanaryMeta: labels,
      CanaryTags: strings,
      CheckRestart: checkRestart,
      Checks: many('check', check),
      Cluster: usually(string, 'default'),
      Connect: connect,
      EnableTagOverride: bool,
      Identity: one(identity),
      Kind: string,
      Meta: labels,
      Name: string,
      OnUpdate: usually(string, 'require_healthy'),
      PortLabel: named('port', string),
      Provider: usually(string, 'consul'),
      TaggedAddresses: labels,
      Tags: strings,
      TaskName: named('task', string),
      Weights: one(block({ Passing: usually(int, 1), Warning: usually(int, 1) })),
    },
    { canonicalize: canonicalizeChecks },
  ),
)

export const consul = one(block({ Cluster: usually(string, 'default'), Namespace: string, Partition: string }))
