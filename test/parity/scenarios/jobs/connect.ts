import { scenario } from '../../harness/scenario.ts'
import { idleJob, register, TASK, type Parts } from './_jobs.ts'
import { BRIDGE, CHECK, service, validateAll } from './_validation.ts'

const SIDECAR = { SidecarService: {} }
const LISTENER = { Port: 80, Services: [{ Name: 'a' }] }
const INGRESS = { Gateway: { Ingress: { Listeners: [LISTENER] } } }
const TERMINATING = { Gateway: { Terminating: { Services: [{ Name: 'a' }] } } }
const MESH = { Gateway: { Mesh: {} } }
const EXPOSED = { Checks: [{ ...CHECK, Expose: true }] }
const UPSTREAM = { DestinationName: 'a', LocalBindPort: 1 }
const TWO_TASKS = { Tasks: [TASK, { ...TASK, Name: 'u' }] }

const meshed = (Connect: object | null, fields = {}, group = {}): Parts => ({
  group: { ...BRIDGE, Services: [service({ PortLabel: '80', Connect, ...fields })], ...group },
})
const proxy = (Proxy: object) => ({ SidecarService: { Proxy } })
const modes = (...names: string[]) => ({ Networks: names.map((Mode) => ({ Mode })) })

const LISTENERS = [
  ...[{ Port: 0 }, { Protocol: 'HTTP' }, { Services: [] }, { Services: [{}] }],
  ...['tcp', 'http'].flatMap((Protocol) =>
    ['*', 'a'].map((Name) => ({ Protocol, Services: [{ Name, Hosts: ['h'] }] })),
  ),
]
const LINKED = [{ Name: '' }, { CertFile: 'a' }, { KeyFile: 'a', CAFile: 'a' }, { SNI: 'a' }, { SNI: 'a', CAFile: 'a' }]
const GATEWAY_PROXIES = [
  { EnvoyDNSDiscoveryType: 'x' },
  ...[{}, { Address: 'a' }].map((a) => ({ EnvoyGatewayBindAddresses: { a } })),
]
const TRANSPARENT = [
  ...['p', 'r', '70000'].map((port) => ({ ExcludeInboundPorts: [port] })),
  { ExcludeOutboundCIDRs: ['x', 'x/1', '1.1.1.1/a', '1.1.1.1/33', '::1/64', 'fe80::1%a/64'], ExcludeUIDs: ['65536'] },
  { UID: 'x' },
]

const VALIDATED: Parts[] = [
  ...[modes(), modes('host'), modes(''), modes('cni/a'), modes('bridge', 'bridge')].flatMap((group) => [
    ...[SIDECAR, INGRESS, { Native: true }].map((Connect) => meshed(Connect, {}, group)),
    ...[SIDECAR, null].map((Connect) => meshed(Connect, EXPOSED, group)),
  ]),
  ...[{ Native: true, ...SIDECAR }, { SidecarTask: {} }, { Gateway: {} }, { Gateway: { Ingress: {} } }].map((block) =>
    meshed(block),
  ),
  ...LISTENERS.map((fields) => meshed({ Gateway: { Ingress: { Listeners: [{ ...LISTENER, ...fields }] } } })),
  ...[[], ...LINKED.map((fields) => [{ Name: 'a', ...fields }])].map((Services) =>
    meshed({ Gateway: { Terminating: { Services } } }),
  ),
  ...GATEWAY_PROXIES.map((Proxy) => meshed({ Gateway: { Proxy, Mesh: {} } })),
  ...TRANSPARENT.map((TransparentProxy) => meshed(proxy({ TransparentProxy }))),
  meshed(proxy({ TransparentProxy: {} }), {}, { Networks: [{ Mode: 'bridge', DNS: { Servers: ['a'] } }] }),
  ...[{}, { LocalBindAddress: '::1' }, { LocalBindSocketPath: 'a' }].map((fields) =>
    meshed(proxy({ Upstreams: [1, 2].map(() => ({ ...UPSTREAM, ...fields })) })),
  ),
  ...[{ Upstreams: [UPSTREAM] }, { TransparentProxy: {} }].map((block) => ({
    group: { ...BRIDGE, Services: ['a', 'b'].map((Name) => ({ Name, Connect: proxy(block) })) },
  })),
  ...[MESH, { Native: true }].map((Connect) => meshed(Connect, { PortLabel: '' })),
  ...['', 'z', 'u'].map((TaskName) => meshed({ Native: true }, { TaskName }, TWO_TASKS)),
  ...['p', 'r'].map((PortLabel) => meshed(SIDECAR, { ...EXPOSED, PortLabel })),
  ...['A', '${NOMAD_JOB_NAME}', '${NOMAD_DC}'].map((Name) => meshed(SIDECAR, { Name })),
  ...[{ Name: 't' }, { Resources: { Cores: 1 } }, { LogConfig: { MaxFiles: 99 } }].map((SidecarTask) =>
    meshed({ ...SIDECAR, SidecarTask }),
  ),
  ...['s', 'x'].map((name) => ({ ...meshed(SIDECAR), task: { Kind: `connect-proxy:${name}` } })),
  { group: BRIDGE, task: { Services: [service(EXPOSED)] } },
]

const TLS = { Enabled: true, TLSMinVersion: 'TLSv1_2', CipherSuites: ['a'], SDS: { ClusterName: 'a' } }
const HEADERS = { Add: { a: 'b' }, Remove: ['c'] }
const HTTP_LISTENER = { Port: 80, Protocol: 'http', Services: [{ Name: 'a', Hosts: ['h'], RequestHeaders: HEADERS }] }

const PLANNED: Record<string, Parts> = {
  'a sidecar': meshed(proxy({ Upstreams: [{ ...UPSTREAM, MeshGateway: { Mode: 'local' } }] }), {
    Name: '${NOMAD_GROUP_NAME}',
  }),
  'a sidecar with its own task and port, beside podman': {
    ...meshed({ SidecarService: { Port: 'own' }, SidecarTask: { Config: { a: 1 }, Env: { a: 'b' } } }),
    task: { Driver: 'podman' },
  },
  'an exposed check': meshed(SIDECAR, { Checks: [{ ...CHECK, Expose: true, PortLabel: 'p' }] }),
  'a transparent proxy': meshed(proxy({ TransparentProxy: { ExcludeUIDs: ['1'] } })),
  'a native service': meshed({ Native: true }, { Identity: { Audience: ['a'] } }),
  'an ingress gateway with no task': meshed(
    { Gateway: { Ingress: { TLS, Listeners: [HTTP_LISTENER] } } },
    {},
    { Tasks: [] },
  ),
  'a terminating gateway on the host': meshed(TERMINATING, { PortLabel: '' }, modes('host')),
  'a mesh gateway': meshed(MESH),
}

/** Every field of a diff that is set, with its path. Nomad orders like blocks by chance. */
function fieldsOf({ Name = '', Fields, Objects, TaskGroups, Tasks }: any, above = ''): string[] {
  const set = (Fields ?? []).filter(({ New }: any) => !['', '0', 'false'].includes(New))
  const inner = [Objects, TaskGroups, Tasks].flatMap((diffs) => diffs ?? [])
  const own = `${above}/${Name} ${set.map((field: any) => `${field.Name}=${field.New}`).join(' ')}`
  return [own, ...inner.flatMap((diff) => fieldsOf(diff, `${above}/${Name}`))].sort()
}

export default scenario({}, async (nomad) => {
  await validateAll(nomad, VALIDATED)
  for (const [title, parts] of Object.entries(PLANNED)) {
    const body = { ...idleJob('j', parts), Diff: true }
    await nomad.step(`plan ${title}`, 'PUT /v1/job/j/plan', { body, pick: ({ Diff }) => fieldsOf(Diff.TaskGroups[0]) })
  }

  await nomad.step('two exposed checks that are alike get a port each', 'PUT /v1/job/j/plan', {
    body: { ...idleJob('j', meshed(SIDECAR, { Checks: [...EXPOSED.Checks, ...EXPOSED.Checks] })), Diff: true },
    pick: ({ Diff }) =>
      new Set(
        fieldsOf(Diff)
          .join()
          .match(/svc_s_ck_\w+/g),
      ).size,
  })
  await nomad.step('a payload that is not base64', 'PUT /v1/validate/job', {
    body: idleJob('j', { job: { Payload: '!' } }),
  })

  // A proxy that needs no image, with no check and a count of 0: nothing runs.
  const SidecarTask = { Driver: 'exec', Config: { command: '/bin/sleep' } }
  const SidecarService = { DisableDefaultTCPCheck: true, Proxy: { Upstreams: [UPSTREAM], TransparentProxy: {} } }
  for (const [id, Connect] of Object.entries({ sidecar: { SidecarService }, mesh: MESH })) {
    await register(nomad, idleJob(id, meshed({ ...Connect, SidecarTask }, {}, { Count: 0 })))
    const { json: Job } = await nomad.step(`the stored ${id}`, `GET /v1/job/${id}`, {
      pick: ({ TaskGroups }) => TaskGroups,
    })
    await register(nomad, { Job })
    nomad.note(`the version of the ${id}, submitted again`, (await nomad.call(`GET /v1/job/${id}`)).Version)
  }
})
