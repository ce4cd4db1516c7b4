// `check` as a command, and what it does and does not read.
import { mkdirSync, readdirSync, readFileSync, symlinkSync, truncateSync } from 'node:fs'
import t from 'tap'
import { packageFile } from '../../src/runtime/package-files.ts'
import { runCommand } from '../support/command.ts'
import { checked, job, spec, volume, writeFiles } from '../support/repository.ts'
import { scratch } from '../support/world.ts'

const WRONG = job('wrong', { top: 'wrong' })
const VARIABLE = {
  'a.nomad': `variable "ids" {\ntype = list(string)\n}\n${job('a', { group: volume('${var.ids[0]}') })}`,
  'a.hcl': spec('a'),
}

t.test('the example gives the report that the manual shows', async (t) => {
  const folder = packageFile('examples/repository')
  const { code, stdout } = await runCommand(['check', folder])
  t.equal(code, 1)
  t.ok(readFileSync(packageFile('docs/check.md'), 'utf8').includes(stdout.replaceAll(`${folder}/`, '')), stdout)
})

t.test('--json, and the exit status', async (t) => {
  const folder = writeFiles(scratch(t)('.'), VARIABLE)
  const [sound, wrong, unset] = await Promise.all(
    [['--var', 'ids=["a", "b"]'], ['--var=ids=["b"]'], []].map((flags) =>
      runCommand(['check', '--json', ...flags, folder]),
    ),
  )
  t.strictSame([sound.code, wrong.code, unset.code], [0, 1, 1])
  const report = JSON.parse(sound.stdout)
  t.strictSame(Object.keys(report), ['jobs', 'problems', 'assumptions', 'skipped'])
  t.strictSame(report.jobs, [{ id: 'a', namespace: 'default', file: `${folder}/a.nomad`, status: 'running' }])
  t.has(JSON.parse(wrong.stdout).problems, [
    { kind: 'blocked job', job: 'a', volume: 'b', file: `${folder}/a.nomad`, line: 9 },
  ])
  t.match(JSON.parse(unset.stdout).problems, [{ kind: 'unset variable', remedy: /--var ids=/ }])
  t.strictSame(readdirSync(folder), ['a.hcl', 'a.nomad'], 'nothing is written')
})

t.test('a job that cannot be judged ends with 2', async (t) => {
  const main = 'resource "nomad_csi_volume" "a" {\nvolume_id = "a"\n}'
  const folder = writeFiles(scratch(t)('.'), { 'a.nomad': job('a', { group: volume('a') }), 'main.tf': main })
  t.match(await runCommand(['check', folder]), { code: 2, stdout: /1 file could not be judged/ })
})

t.test('bad input ends with 2, and one line', async (t) => {
  const path = scratch(t, { 'README.md': 'Nothing' })
  const cases: [string[], RegExp][] = [
    [[path('none')], /no such file/],
    [[path('.')], /found no Nomad job/],
    [['--var', 'hunter2'], /--var: expected NAME=VALUE\n$/],
    [['--plugin', 'a=unix:///none.sock'], /real driver/],
  ]
  for (const [args, message] of cases)
    t.match(await runCommand(['check', ...args]), { code: 2, stdout: /^$/, stderr: message })
})

t.test('a flag beats a variable file, that the file beside the job, and that the environment', async (t) => {
  const env = { NOMAD_VAR_ids: '["env"]' }
  const asked = async (files: object, options = {}) =>
    (await checked(t, { ...VARIABLE, 'other/given': 'ids = ["given"]', ...files }, options, env)).problems[0].volume
  const beside = { 'a.vars.json': '{ "ids": ["beside"] }' }
  t.equal(await asked({}), 'env')
  t.equal(await asked(beside), 'beside')
  t.equal(await asked(beside, { varFiles: ['other/given'] }), 'given')
  t.equal(await asked(beside, { varFiles: ['other/given'], vars: ['ids=["flag"]'] }), 'flag')
})

t.test('.gitignore files and --exclude', async (t) => {
  const files = {
    '.gitignore': 'build/\n*.old\n',
    'build/a.nomad': WRONG,
    'jobs/.gitignore': '!kept.old\r\n/local.nomad\r\n',
    'jobs/a.old': WRONG,
    'jobs/kept.old': job('kept'),
    'jobs/local.nomad': WRONG,
    'jobs/deep/local.nomad': job('deep'),
    'node_modules/a/a.nomad': WRONG,
    'archive/2020/a.nomad': WRONG,
    'jobs/draft-a.nomad': WRONG,
  }
  const { jobs, problems, skipped } = await checked(t, files, { exclude: ['archive/**', '{old,draft}-*'] })
  t.strictSame([jobs.map(({ id }: any) => id), problems], [['deep', 'kept'], []])
  t.ok(skipped.includes('6 files or folders ignored or excluded'), skipped.join())
})

t.test('links, huge files and files outside do no harm', async (t) => {
  const path = scratch(t, { 'secret.txt': 'hunter2' })
  const reader = (file: string) => job('a', { top: `priority = file("${file}")` })
  const folder = writeFiles(path('repository'), {
    'a.nomad': reader('link'),
    'b.nomad': reader(path('secret.txt')),
    'c.nomad': job('c'),
    'huge.bin': '',
    'huge.nomad': job('huge'),
  })
  mkdirSync(`${folder}/loop`)
  symlinkSync(folder, `${folder}/loop/again`)
  symlinkSync(path('secret.txt'), `${folder}/link`)
  for (const name of ['huge.bin', 'huge.nomad']) truncateSync(`${folder}/${name}`, 2 ** 32)
  const { stdout } = await runCommand(['check', '--json', folder, `${folder}/c.nomad`])
  const { jobs, problems } = JSON.parse(stdout)
  t.match(jobs, { length: 1, 0: { id: 'c' } })
  t.match(problems, [
    { reason: /outside the paths/ },
    { reason: /outside the paths/ },
    { reason: /huge.nomad: it is larger than the limit/ },
  ])
  t.notMatch(stdout, /hunter2/)
})

t.test('a file is judged alike however it was saved', async (t) => {
  const text = job('a', { group: volume('none') })
  const forms = [`\ufeff${text.replaceAll('\n', '\r\n')}`, Buffer.from(`\ufeff${text}`, 'utf16le')]
  for (const form of forms) t.has((await checked(t, { a: form })).problems, [{ volume: 'none', line: 6 }])
  const inLatin1 = async (written: string) => (await checked(t, { a: Buffer.from(written, 'latin1') })).problems
  t.has(await inLatin1(`# caf\xe9\n${text.replace('{', '{ // caf\xe9')}`), [{ volume: 'none', line: 7 }])
  t.match(await inLatin1(text.replace('none', 'caf\xe9')), [{ reason: /not UTF-8/ }])
})

t.test('a file that was pasted with a fence or a comment is not passed over', async (t) => {
  const status = '[{ "ID": "a", "PluginID": "ebs", "Schedulable": true }]'
  const fenced = (text: string) => `\`\`\`json\n${text}\n\`\`\`\n`
  const files = {
    a: fenced('{ "Job": { "ID": "a" } }'),
    b: fenced(spec('b')),
    c: fenced(status),
    d: `// Saved\n${status}`,
    'e.md': fenced(job('e')),
  }
  t.strictSame(
    (await checked(t, files)).problems.map(({ file }: any) => file),
    ['a', 'b', 'c', 'd'],
  )
})
