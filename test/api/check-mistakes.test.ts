// Each mistake gives one problem, on its line, and none once its remedy is followed.
import t from 'tap'
import {
  checked,
  constraint,
  EBS,
  hostVolume,
  job,
  pluginJob,
  spec,
  volume,
  type Files,
} from '../support/repository.ts'

const user = (id: string, source: string, top = '') => job(id, { top, group: volume(source) })
const SOUND: Files = { ...EBS, 'db.nomad': user('db', 'db-data'), 'db.hcl': spec('db-data') }
const edited = (file: string, from: string, to: string) => ({ [file]: String(SOUND[file]).replace(from, to) })
const pinned = (id: string, port: number) =>
  job(id, { top: constraint('attr.unique.hostname', 'nas'), group: `network {\nport "p" {\nstatic = ${port}\n}\n}` })
const zoned = (id: string, zone: string) =>
  spec(id, { more: `topology_request {\nrequired {\ntopology {\nsegments {\nzone = "${zone}"\n}\n}\n}\n}` })
const perAlloc = (count: number) =>
  job('a', { group: `count = ${count}\n${volume('a', { more: 'per_alloc = true' })}` })
const reader = (path: string) =>
  job('a', { task: `template {\ndestination = "a"\ndata = <<E\n\n{{ nomadVar "${path}" }}\nE\n}` })
const apiJob = (Source: string) =>
  JSON.stringify(
    {
      Job: {
        ID: 'db',
        TaskGroups: [
          {
            Name: 'g',
            Volumes: {
              v: { Name: 'v', Type: 'csi', Source, AccessMode: 'single-node-writer', AttachmentMode: 'file-system' },
            },
            Tasks: [{ Name: 't', Driver: 'exec' }],
          },
        ],
      },
    },
    null,
    2,
  )
const nfs = (context: string) => ({
  'nfs.nomad': pluginJob('node', { id: 'nfs', image: 'nfsplugin' }),
  'a.nomad': user('a', 'a'),
  'a.hcl': spec('a', { plugin: 'nfs', more: `context {\n${context}\n}` }),
})

interface Case {
  wrong: Files
  /** The file, and the text of the line. */
  at: [string, string]
  says: RegExp
  /** In place of `wrong`. */
  mended?: Files
  heldUp?: string[]
  options?: object
}

const CASES: Record<string, Case> = {
  'a typo in a source': {
    wrong: edited('db.nomad', '"db-data"', '"db-dta"'),
    at: ['db.nomad', 'source = "db-dta"'],
    says: /Did you mean "db-data", of db.hcl/,
  },
  'a typo in the JSON of the API': {
    wrong: { 'db.nomad': apiJob('bd-data') },
    at: ['db.nomad', '"Source": "bd-data",'],
    says: /Did you mean "db-data"/,
    mended: { 'db.nomad': apiJob('db-data') },
  },
  'a volume that two jobs lack': {
    wrong: { 'a.nomad': user('a', 'logs', 'type = "batch"'), 'b.nomad': user('b', 'logs') },
    at: ['a.nomad', 'source = "logs"'],
    says: /Add a spec for "logs"/,
    heldUp: ['b'],
  },
  'a volume that Terraform does not make either': {
    wrong: { 'a.nomad': user('a', 'logs'), 'main.tf': 'resource "nomad_csi_volume" "a" {\nvolume_id = "other"\n}' },
    at: ['a.nomad', 'source = "logs"'],
    says: /missing CSI Volume logs/,
  },
  'the volume of a periodic job': {
    wrong: { 'a.nomad': user('a', 'logs', 'type = "batch"\nperiodic {\ncrons = ["@daily"]\n}') },
    at: ['a.nomad', 'source = "logs"'],
    says: /missing/,
  },
  'the volume of a parameterized job': {
    wrong: { 'a.nomad': user('a', 'logs', 'type = "batch"\nparameterized {}') },
    at: ['a.nomad', 'source = "logs"'],
    says: /missing/,
  },
  'a typo for a volume that another job uses': {
    wrong: { 'web.nomad': user('web', 'db-dta') },
    at: ['web.nomad', 'source = "db-dta"'],
    says: /Did you mean "db-data"/,
  },
  'a variable without a value': {
    wrong: { 'a.nomad': `\nvariable "id" {}\n${user('a', '${var.id}')}` },
    at: ['a.nomad', 'variable "id" {}'],
    says: /--var id=VALUE/,
    mended: { 'a.nomad': `variable "id" {}\n${user('a', '${var.id}')}`, settings: 'id = "a"', 'v.hcl': spec('a') },
  },
  'a value that its variable does not take': {
    wrong: { 'a.nomad': `\nvariable "n" {\ntype = number\n}\n${job('a')}` },
    options: { vars: ['n=hunter2'] },
    at: ['a.nomad', 'variable "n" {'],
    says: /--var n: .*a number is required/,
  },
  'a file outside the paths': {
    wrong: {
      'a.nomad': job('a', { task: 'env {\nA = "${file("../outside.txt")}"\n}' }),
      '../outside.txt': 'hunter2',
      'run.sh': 'sed -i s/a/b/ file',
    },
    at: ['a.nomad', 'A = "${file("../outside.txt")}"'],
    says: /outside the paths/,
  },
  'a placeholder that nothing fills in': {
    wrong: { 'a.nomad': user('a', '${VOLUME}') },
    at: ['a.nomad', 'source = "${VOLUME}"'],
    says: /missing CSI Volume/,
  },
  'a quote that is missing beside braces': {
    wrong: { 'a.nomad': job('a', { task: 'env {\nA = "{{ .Name }}\n}' }) },
    at: ['a.nomad', 'A = "{{ .Name }}'],
    says: /multi-line string/,
  },
  'a job that ends on its first line': {
    wrong: { 'a.txt': 'job "a" {\n' },
    at: ['a.txt', 'job "a" {'],
    says: /closing brace/,
  },
  'a merge conflict': {
    wrong: { a: `<<<<<<< ours\n${spec('a')}=======\n${spec('b')}>>>>>>> theirs\n` },
    at: ['a', '<<<<<<< ours'],
    says: /merge/,
  },
  'a label that lacks a quote': { wrong: { a: job('a').replace('"a"', 'a"') }, at: ['a', 'job a" {'], says: /./ },
  'a job in JSON with single quotes': {
    wrong: { a: "{ 'Job': { 'TaskGroups': [] } }" },
    at: ['a', "{ 'Job': { 'TaskGroups': [] } }"],
    says: /character/,
  },
  "a typo in a variable's spec": {
    wrong: { a: 'path = "a"\nnamespce = "b"\nitems {\na = "hunter2"\n}' },
    at: ['a', 'namespce = "b"'],
    says: /Did you mean "namespace"/,
  },
  'a job with stray braces': { wrong: { 'a.hcl': 'job "a" {{{\n' }, at: ['a.hcl', 'job "a" {{{'], says: /definition/ },
  'a job in JSON that is cut short': {
    wrong: { a: '{ "Job": { "ID": "a",\n' },
    at: ['a', '{ "Job": { "ID": "a",'],
    says: /closing brace/,
  },
  'a spec that is cut short': { wrong: { a: 'type = "csi"\nid = "a\n' }, at: ['a', 'id = "a'], says: /closing quote/ },
  'sizes in the wrong order': {
    wrong: { 'a.hcl': spec('a', { more: 'capacity_max = "1GiB"\ncapacity_min = "2GiB"' }) },
    at: ['a.hcl', 'capacity_max = "1GiB"'],
    says: /capacity_max must be 0, or at least capacity_min/,
  },
  "a job's update block, which each group inherits": {
    wrong: { 'a.nomad': job('a', { top: 'update {\nhealthy_deadline = "15m"\n}' }) },
    at: ['a.nomad', 'healthy_deadline = "15m"'],
    says: /less than progress deadline/,
  },
  'a plugin that no job runs, beside one that some job does': {
    wrong: { 'a.hcl': spec('a', { plugin: 'ceph' }) },
    at: ['a.hcl', 'plugin_id = "ceph"'],
    says: /Add the plugin's jobs/,
    mended: { 'a.hcl': spec('a', { plugin: 'ceph' }), 'ceph.nomad': pluginJob('monolith', { id: 'ceph', image: 'a' }) },
  },
  "a typo in a host volume's plugin": {
    wrong: { 'a.hcl': 'type = "host"\nname = "a"\nplugin_id = "mkdri"' },
    at: ['a.hcl', 'plugin_id = "mkdri"'],
    says: /Every node has "mkdir"/,
  },
  'a volume in another namespace': {
    wrong: { 'db.nomad': user('db', 'db-data', 'namespace = "apps"') },
    at: ['db.nomad', 'source = "db-data"'],
    says: /set namespace = "apps" there/,
    mended: {
      'db.nomad': user('db', 'db-data', 'namespace = "apps"'),
      'db.hcl': spec('db-data', { more: 'namespace = "apps"' }),
    },
  },
  'too few volumes for per_alloc': {
    wrong: { 'a.nomad': perAlloc(3), 'a0.hcl': spec('a[0]'), 'a1.hcl': spec('a[1]') },
    at: ['a.nomad', 'source = "a"'],
    says: /"a\[2\]".*Lower the count to 2/,
    mended: { 'a.nomad': perAlloc(2), 'a0.hcl': spec('a[0]'), 'a1.hcl': spec('a[1]') },
  },
  'a CSI volume that is asked for as a host volume': {
    wrong: { 'db.nomad': job('db', { group: hostVolume('db-data') }) },
    at: ['db.nomad', 'source = "db-data"'],
    says: /Set type = "csi"/,
  },
  'a typo in a host volume': {
    wrong: {
      'a.nomad': job('a', { group: hostVolume('uplods') }),
      'a.hcl': 'type = "host"\nname = "uploads"\nplugin_id = "mkdir"',
    },
    at: ['a.nomad', 'source = "uplods"'],
    says: /Did you mean "uploads"/,
  },
  'too few host volumes for per_alloc': {
    wrong: {
      'a.nomad': job('a', { group: `count = 2\n${hostVolume('a', 'per_alloc = true')}` }),
      'a.hcl': 'type = "host"\nname = "a[0]"\nplugin_id = "mkdir"',
    },
    at: ['a.nomad', 'source = "a"'],
    says: /"a\[1\]".*Lower the count to 1/,
  },
  'a mode that a host volume lacks': {
    wrong: {
      'a.nomad': job('a', { group: hostVolume('a', 'access_mode = "single-node-multi-writer"') }),
      'a.hcl': 'type = "host"\nname = "a"\nplugin_id = "mkdir"',
    },
    at: ['a.nomad', 'source = "a"'],
    says: /needs a capability of single-node-multi-writer/,
  },
  'two services on one writer': {
    wrong: { 'web.nomad': user('web', 'db-data') },
    at: ['web.nomad', 'source = "db-data"'],
    says: /"db" of db.nomad holds "db-data"/,
  },
  "a periodic job on a service's writer": {
    wrong: { 'backup.nomad': user('backup', 'db-data', 'type = "batch"\nperiodic {\ncrons = ["@daily"]\n}') },
    at: ['backup.nomad', 'source = "db-data"'],
    says: /"db" of db.nomad holds "db-data"/,
  },
  'a canary on one writer': {
    wrong: { 'db.nomad': user('db', 'db-data', 'update {\ncanary = 1\n}') },
    at: ['db.nomad', 'canary = 1'],
    says: /no update can.*Set canary = 0/,
  },
  'a typo in a plugin_id': {
    wrong: edited('db.hcl', '"ebs"', '"ebz"'),
    at: ['db.hcl', 'plugin_id = "ebz"'],
    says: /Did you mean "ebs"/,
    heldUp: ['db'],
  },
  'no controller': {
    wrong: { 'ebs/controller.nomad': '', 'other.hcl': spec('other') },
    at: ['db.hcl', 'plugin_id = "ebs"'],
    says: /has no controller/,
    heldUp: ['db'],
  },
  'no node plugin': {
    wrong: { 'ebs/node.nomad': '', 'a.nomad': user('a', 'a'), 'a.hcl': spec('a') },
    at: ['ebs/controller.nomad', 'type = "controller"'],
    says: /type "node"/,
    heldUp: ['db'],
  },
  "a typo in a node plugin's ID": {
    wrong: edited('ebs/node.nomad', 'id = "ebs"', 'id = "ebss"'),
    at: ['ebs/node.nomad', 'id = "ebss"'],
    says: /Did you mean "ebs"/,
  },
  'a plugin in another datacenter': {
    wrong: {
      'ebs/node.nomad': pluginJob('node', { top: 'datacenters = ["a"]' }),
      'db.nomad': user('db', 'db-data', 'datacenters = ["b"]'),
    },
    at: ['db.nomad', 'datacenters = ["b"]'],
    says: /ebs\/node.nomad says `datacenters = \["a"\]`/,
  },
  'a plugin in another pool': {
    wrong: { 'db.nomad': user('db', 'db-data', 'node_pool = "big"') },
    at: ['db.nomad', 'node_pool = "big"'],
    says: /node_pool = "default"/,
  },
  "a plugin's job that does not parse": {
    wrong: edited('ebs/controller.nomad', 'driver =', 'drivr ='),
    at: ['ebs/controller.nomad', 'drivr = "docker"'],
    says: /Did you mean "driver"/,
    heldUp: ['db'],
  },
  'a mode that the driver refuses': {
    wrong: edited('db.hcl', 'single-node-writer', 'multi-node-multi-writer'),
    at: ['db.hcl', 'access_mode = "multi-node-multi-writer"'],
    says: /not supported/,
    heldUp: ['db'],
  },
  'a parameter that the driver refuses': {
    wrong: { 'db.hcl': spec('db-data', { more: 'parameters {\ntipe = "gp3"\n}' }) },
    at: ['db.hcl', 'tipe = "gp3"'],
    says: /tipe/,
    heldUp: ['db'],
  },
  'a context that the driver needs': {
    wrong: nfs('server = "nas"'),
    at: ['a.hcl', 'context {'],
    says: /share/,
    mended: nfs('server = "nas"\nshare = "/a"'),
  },
  'a spec that does not parse': {
    wrong: { 'db.hcl': spec('db-data', { more: 'secrets {\nkey = hunter2\n}' }) },
    at: ['db.hcl', 'key = hunter2'],
    says: /in quotes/,
    heldUp: ['db'],
  },
  'a spec without its type': {
    wrong: edited('db.hcl', 'type = "csi"\n', ''),
    at: ['db.hcl', 'id = "db-data"'],
    says: /needs type/,
    heldUp: ['db'],
  },
  'volumes in two zones': {
    wrong: {
      'a.nomad': job('a', { group: `${volume('a')}\n${volume('b', { name: 'b' })}` }),
      'a.hcl': zoned('a', 'x'),
      'b.hcl': zoned('b', 'y'),
    },
    at: ['a.nomad', 'source = "b"'],
    says: /both "a" and "b"/,
  },
  'a job that does not parse, under any name': {
    wrong: { 'a.txt': job('a', { group: 'count = = 1' }) },
    at: ['a.txt', 'count = = 1'],
    says: /expression/,
  },
  'a job whose keyword has a typo': {
    wrong: { 'a.nomad': job('a').replace('job', 'jbo') },
    at: ['a.nomad', 'jbo "a" {'],
    says: /Did you mean "job"/,
  },
  'JSON that does not parse': {
    wrong: { 'a.json': apiJob('a').replace('"g",', '"g"') },
    at: ['a.json', '"Volumes": {'],
    says: /./,
  },
  'a mount of no volume': {
    wrong: { 'a.nomad': job('a', { task: 'volume_mount {\nvolume = "none"\ndestination = "/a"\n}' }) },
    at: ['a.nomad', 'volume = "none"'],
    says: /undefined volume none/,
  },
  'a count above one writer': {
    wrong: edited('db.nomad', 'volume "', 'count = 2\nvolume "'),
    at: ['db.nomad', 'access_mode = "single-node-writer"'],
    says: /count = 1/,
  },
  'a typo in a driver': {
    wrong: { 'a.nomad': job('a', { driver: 'dokcer' }) },
    at: ['a.nomad', 'driver = "dokcer"'],
    says: /Did you mean "docker"/,
  },
  'a typo in an attribute': {
    wrong: { 'a.nomad': job('a', { top: constraint('node.clas', 'a') }) },
    at: ['a.nomad', 'attribute = "${node.clas}"'],
    says: /\${node.class}/,
  },
  'constraints that contradict': {
    wrong: { 'a.nomad': job('a', { top: constraint('meta.a', 'one'), group: constraint('meta.a', 'two') }) },
    at: ['a.nomad', 'attribute = "${meta.a}"'],
    says: /at once/,
  },
  'one static port on one node': {
    wrong: { 'a.nomad': pinned('a', 80), 'b.nomad': pinned('b', 80) },
    at: ['b.nomad', 'static = 80'],
    says: /by the job "a"/,
    mended: { 'a.nomad': pinned('a', 80), 'b.nomad': pinned('b', 81) },
  },
  'a typo in a variable file': {
    wrong: { 'a.nomad': `variable "image" {}\n${job('a')}`, 'a.vars.hcl': '\nimgae = "a"' },
    at: ['a.vars.hcl', 'imgae = "a"'],
    says: /Did you mean "image"/,
  },
  'a typo in the path of a variable': {
    wrong: { 'a.nomad': reader('app/confg'), 'a.nv.hcl': 'path = "app/config"\nitems {\na = "b"\n}' },
    at: ['a.nomad', '{{ nomadVar "app/confg" }}'],
    says: /Did you mean "app\/config"/,
  },
  'a file that is not there': {
    wrong: { 'a.nomad': job('a', { task: 'env {\nA = file("none")\n}' }) },
    at: ['a.nomad', 'A = file("none")'],
    says: /no file none/,
  },
  'a policy': {
    wrong: { ops: 'namespace "a" {\npolicy = "read"\ncapabilities = ["csi-mount"]\n}' },
    at: ['ops', 'capabilities = ["csi-mount"]'],
    says: /csi-mount-volume/,
  },
  'a namespace': {
    wrong: { 'namespaces/a.hcl': 'description = "a"\nname = "a_b"' },
    at: ['namespaces/a.hcl', 'name = "a_b"'],
    says: /nvalid name/,
  },
  'a driver that the namespace rules out': {
    wrong: {
      'apps.hcl': 'name = "apps"\ncapabilities {\nenabled_task_drivers = ["exec"]\n}',
      'a.nomad': job('a', { top: 'namespace = "apps"' }),
    },
    at: ['a.nomad', 'namespace = "apps"'],
    says: /not allowed/,
  },
  'a pool': {
    wrong: { 'big.hcl': 'node_pool "big" {\ndescripton = "a"\n}' },
    at: ['big.hcl', 'descripton = "a"'],
    says: /Did you mean "description"/,
  },
  "a datacenter that the scenario's nodes lack": {
    wrong: { 'a.nomad': job('a', { top: 'datacenters = ["eu"]' }) },
    options: { scenario: { nodes: 1 } },
    at: ['a.nomad', 'datacenters = ["eu"]'],
    says: /nodes are in "dc1"/,
  },
  "a plugin's job that the scenario's nodes do not suit": {
    wrong: { 'ebs/controller.nomad': pluginJob('controller', { top: constraint('node.class', 'infra') }) },
    options: { scenario: { nodes: 1 } },
    at: ['ebs/controller.nomad', 'attribute = "${node.class}"'],
    says: /No node gets past/,
    heldUp: ['db'],
  },
  'a namespace that the scenario lacks': {
    wrong: { 'a.nomad': job('a', { top: 'namespace = "apps"' }) },
    options: { scenario: { nodes: 1 } },
    at: ['a.nomad', 'namespace = "apps"'],
    says: /nonexistent namespace/,
  },
  'too few nodes': {
    wrong: { 'a.nomad': job('a', { group: 'count = 3\nconstraint {\ndistinct_hosts = true\n}' }) },
    options: { nodes: 2 },
    at: ['a.nomad', 'count = 3'],
    says: /Lower its count/,
  },
}

for (const [name, { wrong, at, says, mended, heldUp, options }] of Object.entries(CASES)) {
  t.test(name, async (t) => {
    const { problems } = await checked(t, { ...SOUND, ...wrong }, options)
    t.strictSame(
      problems.map((problem: any) => [problem.file, problem.at]),
      [at],
    )
    const told = `${problems[0]?.reason} ${problems[0]?.remedy}`
    t.match(told, says)
    t.notMatch(told, /_mock|nomad job|hunter2|undefined\b(?! volume)/)
    t.strictSame(
      problems[0]?.heldUp?.map(({ job }: any) => job),
      heldUp,
    )
    if (mended) t.strictSame((await checked(t, { ...SOUND, ...mended }, options)).problems, [])
  })
}

t.test('without its mistake, the repository is sound', async (t) => {
  for (const options of [{}, { scenario: { nodes: 1 } }]) t.strictSame((await checked(t, SOUND, options)).problems, [])
})

t.test('no mistake hides another', async (t) => {
  const { problems, jobs } = await checked(t, {
    ...SOUND,
    'a.nomad': job('a', { group: `${volume('one')}\n${volume('two', { name: 'two' })}` }),
    'b.nomad': job('b', { top: 'priority = 500', task: 'kill_timeout = "-1s"' }),
    'c.nomad': job('c').slice(0, -3),
  })
  t.strictSame(
    problems.map(({ at }: any) => at),
    ['source = "one"', 'source = "two"', 'priority = 500', 'kill_timeout = "-1s"', 'job "c" {'],
  )
  t.strictSame(jobs.map(({ id, status }: any) => `${id} ${status}`).slice(0, 4), [
    'a pending',
    'b undefined',
    'c undefined',
    'db running',
  ])
})

t.test('a job that Nomad would refuse still has its missing volumes told', async (t) => {
  const { problems } = await checked(t, {
    'a.nomad': user('a', 'one', 'priority = 500'),
    'b.nomad': `variable "image" {}\n${job('b', { image: '${var.image}', group: volume('two') })}`,
  })
  t.strictSame(
    problems.map(({ at }: any) => at),
    ['priority = 500', 'source = "one"', 'variable "image" {}', 'source = "two"'],
  )
})
