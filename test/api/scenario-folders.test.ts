import t, { type Test } from 'tap'
import { EBS, job, spec, volume, writeFiles, type Files } from '../support/repository.ts'
import { scratch, startWorld } from '../support/world.ts'

const FILES = {
  ...EBS,
  'apps/db.nomad': `variable "id" {}\n${job('db', { group: volume('${var.id}') })}`,
  'apps/db[0].hcl': spec('db'),
  'apps/deep/web.hcl': job('web'),
  'apps/read.policy.hcl': 'namespace "default" {\npolicy = "read"\n}',
  'apps/db.nv.hcl': 'path = "db"\nitems {\na = "b"\n}',
  'apps/README.md': 'Our apps',
}

const start = (t: Test, world: string, files: Files = {}) =>
  startWorld(t, { scenario: `${writeFiles(scratch(t)('.'), { ...FILES, ...files, 'world.yaml': world })}/world.yaml` })

for (const [form, ebs, apps] of [
  ['folder', 'ebs', 'apps/'],
  ['glob', 'ebs/*', 'apps/**/*'],
]) {
  t.test(`a ${form} stands for its files of each kind`, async (t) => {
    const lists = ['volumes', 'policies', 'variables'].map((key) => `${key}: ['${apps}']`)
    const nomad = await start(t, [...lists, `jobs: ['${ebs}', { file: '${apps}', variables: { id: db } }]`].join('\n'))
    const jobs = await nomad.call('GET /v1/jobs')
    t.strictSame(
      jobs.map(({ ID }: any) => ID),
      ['db', 'ebs-controller', 'ebs-node', 'plugin-sim-monolith', 'web'],
    )
    t.strictSame([await nomad.volumeIds(), await nomad.problems()], [['db'], []])
    t.has(await nomad.call('GET /v1/var/db'), { Items: { a: 'b' } })
  })
}

t.test('a policy is named after its file', async (t) => {
  await t.resolves(start(t, 'policies: [apps]\nroles: [{ name: a, policies: [read] }]'))
})

t.test('a file whose name looks like a glob is that file', async (t) => {
  t.strictSame(await (await start(t, "plugins: [ebs]\nvolumes: ['apps/db[0].hcl']")).volumeIds(), ['db'])
})

t.test('a mistake names the entry as it is written, and the file', async (t) => {
  const more = { 'apps/z.hcl': spec('z', { plugin: 'ebz' }) }
  await t.rejects(
    start(t, 'plugins: [ebs]\nvolumes:\n- { id: a }\n- apps', more),
    /world.yaml:4: volumes\[1\].plugin: apps\/z.hcl: unknown plugin/,
  )
  await t.rejects(
    start(t, 'plugins: [ebs]\nvolumes:\n- apps\n- {}', { 'apps/z.hcl': spec('z') }),
    /world.yaml:4: volumes\[1\]: missing key/,
  )
  await t.rejects(start(t, 'volumes: [ebs]'), /volumes\[0\].file: found no volume file in .*ebs/)
  await t.rejects(start(t, "jobs: ['none/*']"), /found no job file/)
})
