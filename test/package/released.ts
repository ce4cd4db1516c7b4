// A program as users wrote it against the first release. Never edit it: each later version must compile and run it.
import assert from 'node:assert/strict'
import {
  connectMock,
  MockError,
  startMock,
  type CallFault,
  type Claim,
  type ClaimRequest,
  type ClockReading,
  type ControllerCapability,
  type Controls,
  type Fault,
  type GrpcCode,
  type JournalCall,
  type JournalEntry,
  type LeastPrivilege,
  type Mock,
  type MockOptions,
  type Mount,
  type NodeSettings,
  type PluginReport,
  type PluginSettings,
  type Preset,
  type PresetToken,
  type Quirk,
  type QuirkSwitches,
  type RouteFault,
  type Rpc,
  type TokenRequest,
} from 'nomad-csi-mock'

const ROOT = '00000000-0000-4000-8000-000000000001'
const START = '2030-01-01T00:00:00Z'
const MODES = { AccessMode: 'single-node-writer', AttachmentMode: 'file-system' }

function ask({ address, token = '', env }: Controls, method: string, path: string, body?: object): Promise<Response> {
  const headers = { 'X-Nomad-Token': token }
  return fetch(`${address}/v1/${path}?region=${env.NOMAD_REGION}`, { method, headers, body: JSON.stringify(body) })
}

function create(nomad: Controls, ID: string): Promise<Response> {
  const Volumes = [{ ID, Name: ID, PluginID: 'sim', RequestedCapabilities: [MODES], Secrets: { key: 'value' } }]
  return ask(nomad, 'PUT', `volume/csi/${ID}/create`, { Volumes })
}

async function faultsAndJournal(nomad: Controls): Promise<void> {
  const [rpc, code]: [Rpc, GrpcCode] = ['CreateVolume', 'UNAVAILABLE']
  const onCall: CallFault = { rpc, plugin: 'sim', code, message: 'down', delayMs: 1, times: 1 }
  const onRoute: RouteFault = { path: '/v1/volumes', method: 'GET', status: 429, body: { slow: 'down' } }
  await nomad.faults.add(onCall)
  const { id } = await nomad.faults.add(onRoute)
  assert.deepEqual([(await create(nomad, 'a')).status, (await create(nomad, 'a')).status], [500, 200])
  assert.equal((await ask(nomad, 'GET', 'volumes')).status, 429)
  const left: Fault[] = await nomad.faults.list()
  assert.deepEqual(
    left.map((fault) => ('path' in fault ? fault.path : fault.rpc)),
    ['/v1/volumes'],
  )
  await nomad.faults.remove(id)
  await nomad.faults.clear()

  const [failed]: JournalEntry[] = await nomad.journal.list()
  const expected: JournalCall = { rpc, plugin: 'sim', code, secretKeys: ['key'] }
  assert.deepEqual(
    [failed.method, failed.status, failed.query, failed.calls],
    ['PUT', 500, { region: 'global' }, [expected]],
  )
  await nomad.journal.clear()
}

async function claimsAndJobs(nomad: Controls): Promise<void> {
  const request: ClaimRequest = { volume: 'db', mode: 'write', node: 'node-2', accessMode: 'single-node-writer' }
  const claim: Claim = await nomad.claims.add(request)
  assert.deepEqual([claim.node, await nomad.claims.list()], ['node-2', [claim]])
  assert.deepEqual(await nomad.claims.release(claim.allocation), { stuck: [] })

  const task = {
    Name: 'app',
    Driver: 'docker',
    Config: { image: 'app' },
    VolumeMounts: [{ Volume: 'data', Destination: '/data' }],
  }
  const Volumes = { data: { Name: 'data', Type: 'csi', Source: 'db', ...MODES } }
  await ask(nomad, 'PUT', 'jobs', { Job: { ID: 'web', TaskGroups: [{ Name: 'web', Volumes, Tasks: [task] }] } })
  const [held] = await nomad.claims.list()
  const [mount]: Mount[] = await nomad.mounts(held.allocation)
  assert.equal(mount.destination, '/data')
  await ask(nomad, 'DELETE', 'job/web')
  assert.equal((await ask(nomad, 'DELETE', 'volume/csi/db/delete')).status, 200, 'a stop frees the volume at once')
}

async function pluginsAndNodes(nomad: Controls): Promise<void> {
  const capabilities: ControllerCapability[] = ['CREATE_DELETE_VOLUME']
  const plugin: PluginSettings = {
    type: 'split',
    capabilities,
    maxVolumes: 2,
    fail: { DeleteVolume: { code: 'INTERNAL' } },
  }
  const node: NodeSettings = { datacenter: 'dc2', status: 'ready', selinux: { label: 'z' } }
  const report: PluginReport = { healthy: false }
  await nomad.plugins.put('ebs', plugin)
  await nomad.nodes.put('extra', node)
  await nomad.nodes.report('extra', 'ebs', report)
  const { NodesHealthy, NodesExpected } = (await (await ask(nomad, 'GET', 'plugin/csi/ebs')).json()) as Record<
    string,
    number
  >
  assert.deepEqual([NodesHealthy, NodesExpected], [2, 3])
  await nomad.nodes.remove('extra')
  await nomad.plugins.remove('ebs')
}

async function rights(nomad: Controls): Promise<void> {
  const preset: Preset = 'csi-viewer'
  const request: TokenRequest = { preset, namespace: 'default' }
  const { accessor, secret }: PresetToken = await nomad.tokens.add(request)
  const viewer: Mock = connectMock(nomad.address, secret)
  assert.equal((await ask(viewer, 'GET', 'volume/csi/db')).status, 200)
  await assert.rejects(viewer.reset(), (error) => error instanceof MockError && error.status === 403 && !!error.hint)
  const { rules }: LeastPrivilege = await nomad.leastPrivilege(accessor)
  assert.match(rules, /csi-read-volume/)
  await viewer.close()
}

async function conditions(nomad: Controls): Promise<void> {
  await nomad.clock.freeze(new Date(0))
  await nomad.clock.set(START)
  const later: ClockReading = { now: '2030-01-01T02:00:00Z', frozen: true }
  assert.deepEqual([await nomad.clock.advance('2h'), await nomad.clock.get()], [later, later])
  assert.equal((await nomad.clock.unfreeze()).frozen, false)

  const quirk: Quirk = 'unpublish-without-secrets'
  const switches: QuirkSwitches = await nomad.quirks.set({ [quirk]: false })
  assert.deepEqual([switches[quirk], await nomad.quirks.get()], [false, switches])
}

async function worlds(nomad: Controls): Promise<void> {
  await nomad.checkpoints.save('before')
  const region: Controls = await nomad.regions.add('eu')
  await Promise.all([create(nomad, 'new'), create(region, 'new')])
  await nomad.checkpoints.restore('before')
  const statuses = [nomad, nomad.region('eu')].map(async (each) => (await ask(each, 'GET', 'volume/csi/new')).status)
  assert.deepEqual(await Promise.all(statuses), [404, 200])
  assert.deepEqual(await nomad.checkpoints.list(), [{ name: 'before' }])
  assert.deepEqual(await nomad.regions.list(), [{ name: 'eu' }, { name: 'global' }])
  await nomad.checkpoints.remove('before')
  await nomad.regions.remove('eu')
}

async function main(): Promise<void> {
  const options: MockOptions = {
    host: '127.0.0.1',
    port: 0,
    nodes: 2,
    rootToken: ROOT,
    seed: 1,
    cors: ['http://localhost:3000'],
    quirks: { 'unpublish-without-secrets': true },
    logLevel: 'silent',
    scenario: { volumes: [{ id: 'db' }] },
  }
  const nomad = await startMock({ ...options, acl: true })
  const token: string = nomad.token
  assert.deepEqual(nomad.env, { NOMAD_ADDR: nomad.address, NOMAD_TOKEN: token, NOMAD_REGION: 'global' })
  assert.deepEqual(await nomad.health(), { status: 'ok' })
  for (const part of [faultsAndJournal, claimsAndJobs, pluginsAndNodes, rights, conditions, worlds]) {
    await part(nomad)
    await nomad.reset()
  }
  await nomad.close()
}

void main()
