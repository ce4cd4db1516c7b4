import { scenario } from '../../harness/scenario.ts'
import { SECOND, TASK } from './_jobs.ts'
import { BRIDGE, CHECK, inGroup, inTask, service, validateAll } from './_validation.ts'

const TCP = { ...CHECK, Type: 'tcp' }
const SCRIPT = { ...CHECK, Name: 'script', Type: 'script', Command: 'x' }
const ALL_WRONG = {
  ...{ Name: 'my_db', AddressMode: 'x', OnUpdate: 'x', Kind: 'x', TaskName: 'z' },
  ...{ Identity: { Env: true }, Checks: [{}], Connect: {} },
}

/** Each stands for the services of a group, and then for those of a task. */
const SERVICES: object[][] = [
  ...['consul', 'nomad', 'x'].map((Provider) => [{ ...ALL_WRONG, Provider }]),
  ['${a.b-c}-${d}', '${a b}', '-a', 'a.b', 'A', ''].map((Name) => ({ Name })),
  [63, 64].map((length) => ({ Name: 'a'.repeat(length) })),
  [56, 57].map((length) => ({ Name: `${'a'.repeat(length)}\${b}` })),
  ...['driver', 'alloc', 'alloc_ipv6', 'host'].map((AddressMode) => [
    { AddressMode, Checks: [{ ...TCP, AddressMode, TaskName: 't' }] },
  ]),
  [
    { AddressMode: 'host', Address: 'a' },
    { Name: 'b', Address: 'a', Kind: 'mesh-gateway' },
  ],
  [{}, {}, { Name: 'a' }, { Name: 'a' }, { PortLabel: 'r' }],
  [{}, { Name: 'a', Provider: 'nomad' }],
  [{ Checks: [TCP, TCP] }],
  [{ Checks: [TCP, CHECK].map((check) => ({ ...check, Name: '' })) }],
  ...['consul', 'nomad'].map((Provider) => [{ Provider, PortLabel: '', Checks: [TCP, SCRIPT] }]),
  [
    {
      PortLabel: '80',
      Checks: [TCP, ...['81', '0'].map((PortLabel) => ({ ...TCP, Name: PortLabel, PortLabel, AddressMode: 'driver' }))],
    },
  ],
  [{ Checks: [{ ...TCP, TaskName: 'z' }] }],
  [{ TaskName: 'z', Checks: [TCP] }],
  [{ Connect: { SidecarService: {} }, Checks: [TCP] }],
  [{ Identity: { Audience: ['a', 'b'] } }],
  [{ Cluster: 'other' }],
  [{ Name: '${BASE}_${TASK}' }],
]

const CHECKS = [
  ...[
    { Type: 'grpc' },
    { Type: 'TCP' },
    { Type: 'GRPC' },
    { Type: 'script' },
    { Timeout: 60 * SECOND },
    { InitialStatus: 'x' },
  ],
  ...[{ Interval: 0, Timeout: 0 }, { Interval: 30 }, { Timeout: 0 }, { Timeout: 5 }],
  ...['', 'a', 'a b', '//a/b', '/a?%z', '/%z', ':a', '/a\n', 'a:b', 'http://a b'].map((Path) => ({ Path })),
  ...['auto', 'x', 'driver'].map((AddressMode) => ({ AddressMode })),
  ...['x', 'ignore', 'ignore_warnings'].map((OnUpdate) => ({ OnUpdate, CheckRestart: { Limit: 1 } })),
  ...[
    { OnUpdate: 'ignore_warnings' },
    { CheckRestart: { IgnoreWarnings: true } },
    { CheckRestart: { Limit: -1, Grace: -1 } },
  ],
  ...[{ Method: 'get' }, { Method: 'x' }, { TLSServerName: 'a' }, { Type: 'tcp', Expose: true }],
  ...['SuccessBeforePassing', 'FailuresBeforeCritical', 'FailuresBeforeWarning'].flatMap((field) => [
    { [field]: -1 },
    { [field]: 1 },
    { [field]: 1, ...SCRIPT, TaskName: 't' },
  ]),
].map((fields, at) => ({ ...CHECK, ...fields, Name: `${at} ${JSON.stringify(fields)}` }))

export default scenario({}, async (nomad) => {
  await validateAll(nomad, [
    ...SERVICES.flatMap((services) => [inGroup(...services.map(service)), inTask(...services.map(service))]),
    ...['consul', 'nomad'].map((Provider) => inGroup(service({ Provider, Checks: CHECKS }))),
    {
      group: {
        ...BRIDGE,
        Services: [service()],
        Tasks: ['t', 'u'].map((Name) => ({ ...TASK, Name, Services: [service()] })),
      },
    },
  ])
})
