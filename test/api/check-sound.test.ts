// Repositories that would deploy, in which `check` must find nothing.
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

const BATCH = 'type = "batch"'
const PERIODIC = `${BATCH}\nperiodic {\ncrons = ["@daily"]\n}`
const STATIC_PORT = 'network {\nport "http" {\nstatic = 80\n}\n}'
const hostSpec = (name: string, more = '') => `type = "host"\nname = "${name}"\nplugin_id = "mkdir"\n${more}`
const zoned = (zone: string) =>
  `topology_request {\nrequired {\ntopology {\nsegments {\n"topology.ebs.csi.aws.com/zone" = "${zone}"\n}\n}\n}\n}`
const user = (id: string, source: string, top = '') => job(id, { top, group: volume(source) })
const TERRAFORM_JOB = 'resource "nomad_job" "a" {\njobspec = file("a.nomad")\nhcl2 {\n}\n}'
const API_JOB = { ID: 'api', TaskGroups: [{ Name: 'g', Tasks: [{ Name: 't', Driver: 'exec' }] }] }
const many = (count: number, filesOf: (at: number) => Files) =>
  Object.assign({}, ...Array.from({ length: count }, (_, at) => filesOf(at)))

/** Each has the number of jobs that run, and an assumption that must be printed. */
const SOUND: Record<string, [jobs: number, files: Files, assumption?: RegExp]> = {
  'a plugin, a volume and a job under any name': [
    3,
    { ...EBS, 'a.txt': user('db', 'db'), z: spec('db') },
    /profile ebs/,
  ],
  'a plugin that is run from elsewhere': [
    1,
    { 'db.nomad': user('db', 'db'), 'db.hcl': spec('db') },
    /run on every node.*ebs/,
  ],
  'a disk that is registered': [
    3,
    { ...EBS, 'db.nomad': user('db', 'db'), 'db.hcl': spec('db', { more: 'external_id = "vol-0a"' }) },
    /registered: db \(db.hcl\)/,
  ],
  'a share that is registered with a node plugin alone': [
    2,
    {
      'nfs.nomad': pluginJob('node', { id: 'nfs', image: 'nfsplugin' }),
      'db.nomad': user('db', 'db'),
      'db.hcl': spec('db', { plugin: 'nfs', more: 'context {\nserver = "nas"\nshare = "/db"\n}' }),
    },
  ],
  'a spec with an external_id that only works when created': [
    2,
    {
      'nfs.nomad': pluginJob('monolith', { id: 'nfs', image: 'democratic-csi' }),
      'db.nomad': user('db', 'db'),
      'db.hcl': spec('db', { plugin: 'nfs', more: 'external_id = "db"\ncapacity_min = "1GiB"' }),
    },
    /created, though/,
  ],
  'a zone and a snapshot': [
    3,
    {
      ...EBS,
      'db.nomad': user('db', 'db'),
      'db.hcl': spec('db', { more: `snapshot_id = "snap-1"\n${zoned('eu-west-1a')}` }),
    },
    /snap-1/,
  ],
  'more volumes than one node of the profile holds': [
    32,
    { ...EBS, ...many(30, (at) => ({ [`${at}.nomad`]: user(`j${at}`, `v${at}`), [`${at}.hcl`]: spec(`v${at}`) })) },
  ],
  'environments with the same IDs': [
    4,
    {
      ...EBS,
      'prod/db.nomad': user('db', 'db'),
      'prod/db.hcl': spec('db'),
      'test/db.nomad': user('db', 'db'),
      'test/db.hcl': spec('db'),
    },
    /only one of these as the job "db": prod\/db.nomad, test\/db.nomad/,
  ],
  'environments with the same volume ID alone': [
    2,
    {
      'jobs/prod.nomad': user('db-prod', 'db'),
      'volumes/prod.hcl': spec('db'),
      'jobs/test.nomad': user('db-test', 'db'),
      'volumes/test.hcl': spec('db'),
    },
  ],
  regions: [
    2,
    {
      'eu.nomad': user('a', 'db', 'region = "eu"'),
      'us.nomad': user('b', 'db', 'region = "us"'),
      'db.hcl': spec('db'),
    },
    /regions exist: eu, us/,
  ],
  'a namespace, a pool and a datacenter': [
    3,
    {
      'ebs/controller.nomad': pluginJob('controller'),
      'ebs/node.nomad': pluginJob('node', { top: 'node_pool = "all"' }),
      'db.nomad': user('db', 'db', 'namespace = "apps"\nnode_pool = "big"\ndatacenters = ["eu-*"]'),
      'db.hcl': spec('db', { more: 'namespace = "apps"' }),
    },
    /namespaces exist: apps/,
  ],
  'a node plugin for each node': [
    5,
    {
      'ebs/controller.nomad': pluginJob('controller'),
      ...many(2, (at) => ({
        [`ebs/${at}.nomad`]: pluginJob('node', { name: `n${at}`, top: constraint('node.unique.name', `n${at}`) }),
        [`${at}.nomad`]: user(`j${at}`, `v${at}`, constraint('node.unique.name', `n${1 - at}`)),
        [`${at}.hcl`]: spec(`v${at}`),
      })),
    },
    /unique.name} = n1/,
  ],
  'a node plugin whose job is a service': [
    3,
    {
      'plugin.nomad': pluginJob('monolith'),
      'a.nomad': job('a', { top: constraint('node.class', 'a') }),
      'b.nomad': user('b', 'db', constraint('node.class', 'b')),
      'db.hcl': spec('db'),
    },
  ],
  'constraints of every kind': [
    1,
    {
      'a.nomad': job('a', {
        top: [
          constraint('attr.kernel.name', 'windows'),
          constraint('attr.cpu.numcores', '64', '>'),
          constraint('attr.driver.docker.version', '> 24.0, < 25', 'version'),
          constraint('meta.tags', 'a,b', 'set_contains'),
          constraint('meta.tags', 'c', 'set_contains'),
          constraint('meta.rack', '^r[0-9]{3}$', 'regexp'),
          constraint('node.unique.name', 'node-1', '!='),
          constraint('node.unique.id', '0f0f0f0f-0000-4000-8000-000000000001'),
          constraint('attr.vault.version', '', 'is_not_set'),
        ].join('\n'),
      }),
    },
    /kernel.name} = windows/,
  ],
  'allocations that keep apart': [
    1,
    {
      'a.nomad': job('a', {
        group: `count = 3\nconstraint {\ndistinct_hosts = true\n}\n${STATIC_PORT}\n${volume('db', { more: 'per_alloc = true' })}`,
      }),
      ...many(3, (at) => ({ [`${at}.hcl`]: spec(`db[${at}]`) })),
    },
    /nodes enough/,
  ],
  'one static port twice': [
    2,
    { 'a.nomad': job('a', { group: STATIC_PORT }), 'b.nomad': job('b', { group: STATIC_PORT }) },
  ],
  'drivers, devices, networks and Vault': [
    2,
    {
      'a.nomad': job('a', {
        driver: 'containerd-driver',
        task: 'vault {}\nresources {\ncores = 64\nmemory = 9000000\ndevice "nvidia/gpu" {}\n}',
      }),
      'b.nomad': job('b', {
        driver: 'podman',
        group: 'network {\nmode = "cni/lan"\nport "p" {\nhost_network = "vpn"\n}\n}\nservice {\nport = "p"\n}',
      }),
    },
    /task drivers: containerd-driver/,
  ],
  "a host volume's own plugin": [
    1,
    { 'a.nomad': job('a', { group: hostVolume('a') }), 'a.hcl': hostSpec('a').replace('mkdir', 'lvm') },
    /host volume plugins: lvm/,
  ],
  'two drivers that are run under one ID': [
    2,
    {
      'a.nomad': pluginJob('monolith', { id: 'nfs', name: 'a', image: 'nfsplugin' }),
      'b.nomad': pluginJob('monolith', { id: 'nfs', name: 'b', image: 'rocketduck/csi-plugin-nfs' }),
      'v.hcl': spec('v', { plugin: 'nfs', more: 'parameters {\nuid = "1"\n}' }),
    },
    /several drivers/,
  ],
  'a plugin that a script runs': [
    2,
    { ...EBS, 'v.hcl': spec('v', { plugin: 'ceph' }), 'run.sh': 'nomad-pack run csi --var id=ceph' },
    /run on every node.*ceph/,
  ],
  'a mode that the spec does not list': [
    1,
    { 'a.nomad': job('a', { group: volume('a', { mode: 'multi-node-multi-writer' }) }), 'a.hcl': spec('a') },
    /no capability block lists: a \(multi-node-multi-writer/,
  ],
  'an ID in capitals': [1, { 'a.nomad': user('a', 'DB_DATA'), 'a.hcl': spec('DB_DATA') }],
  'an image that Terraform gives': [
    1,
    { 'a.nomad': `variable "image" {}\n${job('a', { image: '${var.image}' })}`, 'main.tf': TERRAFORM_JOB },
    /Terraform sets the variables of: a.nomad/,
  ],
  'a static host volume': [1, { 'a.nomad': job('a', { group: hostVolume('certs') }) }, /static host volumes: certs/],
  'dynamic host volumes, one for each node': [
    1,
    {
      'a.nomad': job('a', {
        top: constraint('node.class', 'db'),
        group: `count = 2\n${hostVolume('db', 'access_mode = "single-node-single-writer"')}`,
      }),
      ...many(2, (at) => ({
        [`${at}.hcl`]: hostSpec(
          'db',
          `${constraint('meta.rack', `r${at}`)}\ncapability {\naccess_mode = "single-node-single-writer"\nattachment_mode = "file-system"\n}`,
        ),
      })),
    },
  ],
  'batch jobs that take turns, before a service': [
    4,
    {
      'a.nomad': user('a', 'db'),
      'b.nomad': user('b', 'db', BATCH),
      'c.nomad': job('c', { top: BATCH, group: `shutdown_delay = "1m"\n${volume('db')}` }),
      'd.nomad': user('d', 'db', `${BATCH}\nparameterized {\nmeta_required = ["a"]\n}`),
      'db.hcl': spec('db'),
    },
  ],
  'periodic jobs that take turns': [
    2,
    { 'a.nomad': user('a', 'db', PERIODIC), 'b.nomad': user('b', 'db', PERIODIC), 'db.hcl': spec('db') },
  ],
  'a system job with one writer, on what may be one node': [
    3,
    {
      'a.nomad': user('a', 'db', 'type = "system"'),
      'db.hcl': spec('db'),
      ...many(2, (at) => ({ [`${at}.nomad`]: job(`j${at}`, { top: constraint('node.class', `c${at}`) }) })),
    },
  ],
  'canaries and a manual health check': [
    1,
    { 'a.nomad': job('a', { top: 'update {\ncanary = 1\nhealth_check = "manual"\n}' }) },
  ],
  'a feature of Nomad Enterprise': [
    1,
    { 'a.nomad': job('a', { group: 'consul {\ncluster = "other"\n}' }) },
    /Enterprise/,
  ],
  'a secret that is kept elsewhere': [
    1,
    { 'a.nomad': job('a', { task: 'template {\ndestination = "a"\ndata = "{{ nomadVar \\"nomad/jobs/a\\" }}"\n}' }) },
    /variables exist: nomad\/jobs\/a/,
  ],
  'jobs in JSON': [
    3,
    {
      'a.json': JSON.stringify({ Job: API_JOB }),
      'b.json': JSON.stringify({ ...API_JOB, ID: 'b' }, null, 2),
      'c.json': JSON.stringify({ job: { c: { group: { g: { task: { t: { driver: 'exec' } } } } } } }),
    },
  ],
  'a variable file for each environment': [
    2,
    {
      'db.nomad': `variable "id" {}\n${user('db', '${var.id}')}`,
      'prod.vars': 'id = "p"',
      'test.vars': 'id = "t"',
      'p.hcl': spec('p'),
      't.hcl': spec('t'),
    },
    /variables from: prod.vars, test.vars/,
  ],
  'a file that the job reads, from the root': [
    1,
    { 'jobs/a.nomad': job('a', { task: 'env {\nA = file("conf/a.txt")\n}' }), 'conf/a.txt': 'a' },
  ],
}

for (const [name, [count, files, assumption]] of Object.entries(SOUND)) {
  t.test(name, async (t) => {
    const { problems, unjudged, jobs, assumptions } = await checked(t, files)
    t.strictSame({ problems, unjudged }, { problems: [], unjudged: [] })
    t.strictSame(
      jobs.map(({ status }: any) => status),
      Array(count).fill('running'),
    )
    if (assumption) t.match(assumptions.join('\n'), assumption)
  })
}

t.test("other programs' files are counted, and none is judged", async (t) => {
  const others = {
    'agent.hcl': 'client {\nhost_volume "a" {\npath = "/a"\n}\n}\nplugin "docker" {\nconfig {}\n}',
    'consul.hcl': 'node_prefix "" {\npolicy = "write"\n}\nnamespace "a" {\npolicy = "write"\n}',
    'consul-agent.hcl': 'agent "a" {\npolicy = "write"\n}',
    'consul-service.hcl': 'service {\nname = "a"\n}',
    'vault.hcl': 'path "secret/*" {\ncapabilities = ["read"]\n}',
    'image.pkr.hcl': 'variable "a" {}\nsource "qemu" "a" {\ntype = "host"\n}\nbuild {\nname = "a"\n}',
    'terragrunt.hcl': 'inputs = {\ntype = "csi"\nplugin_id = local.a\n}',
    'init.hcl': 'job "nginx" {\ncommand = "nginx"\n}',
    'compose.yaml': 'name: a\nservices:\n  job:\n    volumes:\n      - type: host',
    'package.json': '{ "name": "@a/b", "description": "c" }',
    'list.json': '{ "kind": "List", "items": [{ "metadata": { "name": "a" } }] }',
    'README.md': `# Jobs\n\nRun this:\n\n${job('a', { top: 'wrong' })}`,
    'create.sh': `#!/bin/sh\nPLUGIN_ID=$1\ncat <<EOF | nomad volume create -\n${spec('$2')}\nEOF`,
    'logo.png': Buffer.from([0x89, 0x50, 0, 0xff, 0xfe]),
    'empty.nomad': '',
  }
  const terraform = { 'main.tf': `resource "nomad_job" "a" {\njobspec = <<EOT\n${job('x', { top: 'wrong' })}EOT\n}` }
  const report = await checked(t, { ...others, ...terraform, 'a.nomad': job('a') })
  t.strictSame(report.problems, [])
  t.equal(report.jobs.length, 1)
  t.match(report.skipped, [
    '1 file of Terraform: main.tf',
    `${Object.keys(others).length} files not for Nomad to run or apply, such as agent.hcl`,
  ])
})

t.test('templates are named, and not judged', async (t) => {
  const templates = {
    'levant.nomad': job('a', { group: 'count = [[ .count ]]' }),
    'levant-name.nomad': job('[[ .name ]]'),
    'pack.nomad.tpl': 'job [[ template "job_name" . ]] {\n  group "a" {\n  }\n}',
    'jinja.nomad': job('a', { top: '{% if a %}\npriority = 1\n{% endif %}' }),
    'envsubst.nomad': user('a', '${VOLUME}'),
    'envsubst-count.nomad': job('a', { group: 'count = $COUNT' }),
    'terraform.nomad': job('a', { top: 'datacenters = ${jsonencode(datacenters)}' }),
    'rendered.hcl': job('a', { task: 'env {\nA = <<E\n%{ for a in all }${a}%{ endfor }\nE\n}' }),
    'sed.hcl': spec('VOLUME_NAME'),
    'by-hand.hcl': spec('a', { more: 'capacity_min = "__SIZE__"' }),
    'policy.hcl.j2': 'namespace "{{ name }}" {\npolicy = "read"\n}',
  }
  const main =
    'resource "nomad_job" "a" {\njobspec = templatefile("${path.module}/rendered.hcl", { datacenters = [] })\n}'
  const script = 'sed s/VOLUME_NAME/$1/ sed.hcl | envsubst'
  const report = await checked(t, { ...templates, 'main.tf': main, 'run.sh': script, 'a.nomad': job('a') })
  t.has(report, { problems: { length: 0 }, unjudged: { length: 0 }, jobs: { length: 1 } })
  const named = report.skipped.flatMap((text: string) => /^(\S+) is a template/.exec(text)?.[1] ?? [])
  t.strictSame(named.sort(), Object.keys(templates).sort())
  t.equal(
    (await checked(t, { 'a.nomad': templates['levant.nomad'] })).unjudged.length,
    1,
    'templates alone are no verdict',
  )
})

const UNJUDGED: Record<string, [Files, RegExp]> = {
  'a name that Terraform gives': [
    { 'a.nomad': `variable "id" {}\n${user('a', '${var.id}')}`, 'main.tf': TERRAFORM_JOB },
    /--var id=VALUE/,
  ],
  'a variable that is empty unless Terraform gives it': [
    {
      'a.nomad': `variable "id" {\ndefault = ""\n}\n${user('a', '${var.id}')}`,
      'main.tf': TERRAFORM_JOB,
    },
    /main.tf may set/,
  ],
  'a volume of Terraform': [
    { 'a.nomad': user('a', 'db'), 'main.tf': 'resource "nomad_csi_volume" "a" {\nvolume_id = "db"\n}' },
    /may come from main.tf/,
  ],
  'a volume of a script': [
    { 'a.nomad': user('a', 'db'), 'v.hcl': spec('VOLUME_NAME'), 'run.sh': 'sed s/VOLUME_NAME/db/ v.hcl' },
    /may come from v.hcl/,
  ],
}

for (const [name, [files, why]] of Object.entries(UNJUDGED)) {
  t.test(`not judged: ${name}`, async (t) => {
    const { problems, unjudged, skipped } = await checked(t, files)
    t.strictSame({ problems, unjudged }, { problems: [], unjudged: ['a.nomad'] })
    t.match(skipped.join('\n'), why)
  })
}
