import { readdirSync, readFileSync, writeFileSync } from 'node:fs'
import { dirname } from 'node:path'
import t from 'tap'
import { Ajv } from 'ajv'
import { parse } from 'yaml'
import { startMock } from '../../src/index.ts'
import { packageFile } from '../../src/runtime/package-files.ts'
import { volumeSpec } from '../support/nomad-cli.ts'
import { scratch, startWorld } from '../support/world.ts'

const EXAMPLE = packageFile('examples/scenario/world.yaml')
const VIEWER = '00000000-0000-4000-8000-0000000000a2'

t.test('the example builds its world, and again on reset', async (t) => {
  const nomad = await startWorld(t, { acl: true, scenario: EXAMPLE })
  for (let round = 0; round < 2; round++) {
    t.strictSame(await nomad.journal.list(), [])
    t.has(await nomad.call('GET /v1/volume/csi/postgres'), {
      PluginID: 'ebs',
      Provider: 'ebs.example.com',
      Capacity: 10 * 2 ** 30,
      RequestedCapacityMax: 20 * 2 ** 30,
      MountOptions: { FSType: 'ext4', MountFlags: ['[REDACTED]'] },
      Allocations: [{ NodeName: 'node-1' }],
    })
    const visible = await nomad.send('GET /v1/volumes?type=csi&namespace=*', { token: VIEWER })
    t.has(visible.json, { length: 1, 0: { Namespace: 'staging', ExternalID: 'vol-postgres-staging' } })
    t.has((await nomad.call('GET /v1/volumes/external?plugin_id=ebs')).Volumes[1], { SnapshotID: 'snap-nightly' })
    t.equal((await nomad.claims.list()).length, 3)
    await nomad.call('DELETE /v1/volume/csi/postgres?namespace=staging')
    await nomad.reset()
  }
})

t.test('the published schema takes the example, and refuses a slip', async (t) => {
  const validate = new Ajv({ validateFormats: false }).compile(
    JSON.parse(readFileSync(packageFile('openapi/scenario.schema.json'), 'utf8')),
  )
  t.ok(validate(parse(readFileSync(EXAMPLE, 'utf8'))))
  t.notOk(validate({ volumes: [{ idd: 'db' }] }))
})

t.test('nodes, roles, the clock, quirks and faults', async (t) => {
  const scenario = {
    clock: { set: '2030-01-01T00:00:00Z', frozen: true },
    nodes: [
      { name: 'east', datacenter: 'e' },
      { name: 'west', status: 'down' },
    ],
    policies: [{ name: 'nodes', rules: 'node { policy = "read" }' }],
    roles: [{ name: 'watcher', policies: ['nodes'] }],
    tokens: [{ secret: VIEWER, roles: ['watcher'], ttl: '1h' }],
    volumes: [
      { id: 'made', capacityMin: '5G' },
      { id: 'found', externalId: 'ext-1' },
    ],
    quirks: ['detach-unknown-allocation'],
    faults: [{ rpc: 'CreateVolume', times: 1 }],
  }
  const nomad = await startWorld(t, { acl: true, scenario })
  const nodes = (await nomad.send('GET /v1/nodes', { token: VIEWER })).json
  t.strictSame(nodes.map((node: any) => `${node.Name} ${node.Datacenter} ${node.Status}`).sort(), [
    'east e ready',
    'west dc1 down',
  ])
  t.has((await nomad.send('GET /v1/acl/token/self', { token: VIEWER })).json, {
    ExpirationTime: '2030-01-01T01:00:00Z',
  })
  t.equal((await nomad.call('GET /v1/volume/csi/made')).Capacity, 5e9)
  t.strictSame(await nomad.storedIds(), ['ext-1', 'vol-made'])
  t.equal((await nomad.create('db')).status, 500)
  await nomad.clock.advance('1h')
  await nomad.reset()
  t.has(
    [await nomad.clock.get(), await nomad.quirks.get(), await nomad.faults.list()],
    [{ now: '2030-01-01T00:00:00Z', frozen: true }, { 'detach-unknown-allocation': true }, [{ times: 1 }]],
  )
})

t.test('a name or a path alone may stand for an entry', async (t) => {
  const path = scratch(t, {
    'world.yaml': 'nodes: [east, west]\nplugins: [ebs]\npolicies: [ops.hcl]\nvolumes: [db.hcl]',
    'ops.hcl': 'node { policy = "read" }',
    'db.hcl': volumeSpec('db').replace('"sim"', '"ebs"'),
  })
  const nomad = await startWorld(t, { acl: true, scenario: path('world.yaml') })
  t.has(await nomad.call('GET /v1/volume/csi/db'), { PluginID: 'ebs', NodesHealthy: 2 })
  t.has(await nomad.call('GET /v1/acl/policy/ops'), { Rules: 'node { policy = "read" }' })
})

t.test('a byte order mark, CRLF, UTF-16 and JSON read as clean YAML does', async (t) => {
  const files = {
    'world.yaml': 'policies:\n  - name: p\n    file: p.hcl\nvolumes:\n  - file: v.hcl\n    plugin: sim\n',
    'p.hcl': '# reads\nplugin {\n  policy = "read"\n}\n',
    'v.hcl':
      'type = "csi"\nid = "é"\nname = 7\nplugin_id = "x"\ncapacity_min = "1.5 gib"\nparameters {\n  on = true\n}\ncapability {\n  access_mode = "single-node-writer"\n  attachment_mode = "block-device"\n}\n',
  }
  const savings: Record<string, (text: string, name: string) => string | Buffer> = {
    clean: (text) => text,
    windows: (text) => `\ufeff${text.replaceAll('\n', '\r\n')}`,
    'UTF-16': (text) => Buffer.from(`\ufeff${text}`, 'utf16le'),
    JSON: (text, name) => (name === 'world.yaml' ? JSON.stringify(parse(text), null, '\t') : text),
  }
  for (const [title, save] of Object.entries(savings)) {
    const path = scratch(t, Object.fromEntries(Object.entries(files).map(([name, text]) => [name, save(text, name)])))
    const nomad = await startWorld(t, { acl: true, scenario: path('world.yaml') })
    t.has(
      await nomad.call('GET /v1/volume/csi/%C3%A9'),
      { Name: '7', PluginID: 'sim', Capacity: 1.5 * 2 ** 30, Parameters: { on: '1' } },
      title,
    )
    t.equal((await nomad.call('GET /v1/acl/policy/p')).Rules, files['p.hcl'], title)
  }
})

t.test('JSON may have comments, and a time may be any YAML timestamp', async (t) => {
  const path = scratch(t, {
    'world.json': '// a world\n{ "nodes": 2, /* two */ "volumes": [{ "id": "a", "name": "nfs://x" }] }',
  })
  const nomad = await startWorld(t, { scenario: path('world.json') })
  t.has(await nomad.call('GET /v1/volume/csi/a'), { NodesHealthy: 2, Name: 'nfs://x' })

  const times = {
    '2030-01-02 00:00:00Z': '2030-01-02T00:00:00Z',
    '2030-1-2': '2030-01-02T00:00:00Z',
    '2030-01-02 9:30:00.5 -5': '2030-01-02T14:30:00.5Z',
  }
  for (const [set, now] of Object.entries(times)) {
    t.has(await nomad.call('POST /_mock/clock', { set, frozen: true }), { now }, set)
  }
})

t.test('a mistake names the file, the line and the key', async (t) => {
  const nested = (levels: number) => `nodes: ${'['.repeat(levels - 1)}${']'.repeat(levels - 1)}`
  const mistakes: [string, string][] = [
    ['nodes: 1\nvolums: []', ':2: volums: unknown key "volums"; did you mean "volumes"?'],
    [
      'volumes:\n  - id: a\n    capacity_min: 1G',
      ':3: volumes[0].capacity_min: unknown key "capacity_min"; did you mean "capacityMin"?',
    ],
    ['volumes:\n  - id: a\n    capacityMin: lots', ':3: volumes[0].capacityMin: "lots" is not a size'],
    [
      'volumes:\n  - id: a\n    parameters: { replicas: 3 }',
      ':3: volumes[0].parameters.replicas: expected a string; put it in quotes',
    ],
    [
      'volumes:\n  - id: a\n  - id: b\n    plugin: sin',
      ':4: volumes[1].plugin: unknown plugin "sin"; did you mean "sim"?',
    ],
    [
      'volumes:\n  - { id: a, capacityMin: 2G, capacityMax: 1G }',
      ':2: volumes[0]: controller create volume: CSI.ControllerCreateVolume: LimitBytes',
    ],
    [
      'volumes: [{ id: db }]\nsnapshots:\n  - { name: s, volume: bd }',
      ':3: snapshots[0].volume: unknown volume "bd"; did you mean "db"?',
    ],
    [
      'volumes: [{ id: db }]\nclaims:\n  - { volume: db, mode: write }\n  - { volume: db, mode: write }',
      ':4: claims[1]: CSI volume db has exhausted',
    ],
    ['quirks:\n  - relabel-mounts', ':2: quirks[0]: unknown value "relabel-mounts"'],
    [
      `policies: [{ name: ops, rules: '' }]\ntokens:\n  - secret: ${VIEWER}\n    policies: [opps]`,
      ':4: tokens[0].policies[0]: unknown policy "opps"; did you mean "ops"?',
    ],
    ['policies:\n  - { name: p, file: bad.hcl }', 'bad.hcl: policy 0 invalid'],
    ['volumes:\n  - file: bad.hcl', 'bad.hcl:3: capability: unknown key "acess_mode"; did you mean "access_mode"?'],
    ['policies:\n  - { name: p, file: fenced.hcl }', 'fenced.hcl:1: illegal char (remove the Markdown fence)'],
    ['volumes: [old.hcl]', 'old.hcl:4: move access_mode and attachment_mode into a capability block'],
    ['volumes: [sized.hcl]', 'sized.hcl:2: capacity: expected a whole number'],
    ['volumes: [latin.hcl]', 'latin.hcl: it is not UTF-8 text'],
    ['volumes:\n  - { id: a, capabilities: [] }', ':2: volumes[0].capabilities: must not be empty'],
    ['nodes: 1\n// two\nquirks: []', '(such a comment is only for HCL, or a scenario that ends in .json)'],
    ['```yaml\nnodes: 1\n```', '(remove the Markdown fence)'],
    ['nodes:\u00a01\nquirks: []', '(there is a no-break or other unusual space here'],
    ['clock: { set: 2030-02-31 }', ':1: clock.set: parsing time'],
    ['volumes:\n  - file: gone.hcl', 'gone.hcl: no such file'],
    ['nodes: 1\nnodes: 2', ':2: Map keys must be unique'],
    ['volumes:\n  - id: a\n    secrets: { key: *hunter2 }', ':3: no anchor for this alias'],
    ['volumes:\n  - id: a\n    secrets: { key: !hunter2 x }', ':3: Unresolved tag'],
    ['volumes:\n  - id: a\n    secrets: { key:hunter2 }', ':3: a key has no value'],
    [`tokens:\n  - { secret: ${VIEWER}, preset: csi-attacher, node: nod-1 }`, 'did you mean "node-1"?'],
    [nested(64), ':1: nodes[0]: expected a string or an object'],
    [nested(65), ':1: nested deeper than the limit of 64 levels'],
    [nested(50_000), ':1: nested deeper than the limit of 64 levels'],
  ]
  const path = scratch(t, {
    'bad.hcl': 'type = "csi"\ncapability {\n  acess_mode = "x"\n}\n',
    'fenced.hcl': '```hcl\nnode { policy = "read" }\n```\n',
    'old.hcl': 'type = "csi"\nid = "a"\nplugin_id = "sim"\naccess_mode = "single-node-writer"\n',
    'sized.hcl': 'type = "csi"\ncapacity = "hunter2"\n',
    'latin.hcl': Buffer.from(volumeSpec('café'), 'latin1'),
  })
  for (const [yaml, expected] of mistakes) {
    writeFileSync(path('world.yaml'), yaml)
    const { message } = await startMock({ scenario: path('world.yaml') }).catch((error) => error)
    t.match(message, expected)
    t.ok(message.startsWith(`${path('world.yaml')}:`) && !/\n|hunter2/.test(message))
  }
})

t.test('with a database, a scenario is applied whole or not at all, and only to an empty store', async (t) => {
  const db = scratch(t)('world.db')
  await t.rejects(
    startMock({ db, scenario: { volumes: [{ id: 'half' }, { id: 'bad', cloneId: 'nothing' }] } }),
    /volumes\[1\]/,
  )
  t.strictSame(readdirSync(dirname(db)), [])

  const scenario = { volumes: [{ id: 'seeded' }] }
  const first = await startWorld(t, { db, scenario })
  t.strictSame([await first.volumeIds(), await first.storedIds()], [['seeded'], ['vol-seeded']])
  await first.call('DELETE /v1/volume/csi/seeded')
  await first.close()

  await t.rejects(startMock({ db, scenario: { volumes: [{ id: 'a', plugin: 'smi' }] } }), /unknown plugin/)
  const second = await startWorld(t, { db, scenario })
  t.strictSame(await second.volumeIds(), [])
  await second.reset()
  t.strictSame(await second.volumeIds(), ['seeded'])
})

t.test("a volume's topologyRequest reaches Nomad", async (t) => {
  const volumes = [{ id: 'db', topologyRequest: { required: [{ zone: 'a' }] } }]
  const nomad = await startWorld(t, { scenario: { volumes } })
  const { RequestedTopologies } = await nomad.call('GET /v1/volume/csi/db')
  t.strictSame(RequestedTopologies, { Required: [{ Segments: { zone: 'a' } }], Preferred: null })
})

t.test('two tokens cannot have one secret', async (t) => {
  const tokens = ['a', 'b'].map((name) => ({ name, type: 'management' as const, secret: VIEWER }))
  await t.rejects(startMock({ acl: true, scenario: { tokens } }), /another token has this secret/)
})
