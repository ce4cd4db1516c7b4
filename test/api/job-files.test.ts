// What a job file means is recorded in parity/scenarios/job-files/. These are the emulator's own parts.
import t from 'tap'
import { startMock } from '../../src/index.ts'
import { scratch, startWorld } from '../support/world.ts'

const WEB = `variable "count" { type = number }
variable "image" {}

job "web" {
  group "web" {
    count = var.count
    task "web" {
      driver = "docker"
      config { image = var.image }
      template {
        destination = "local/a"
        data        = <<-EOT
          \${file("a.conf")}
        EOT
      }
    }
  }
}
`
const VARIABLES = { count: 2, image: 'nginx' }
const withMeta = (expression: string) => `job "a" {\n  meta {\n    a = ${expression}\n  }\n}\n`

t.test("a scenario's jobs take variables and files, in each form and as Windows saves them", async (t) => {
  const path = scratch(t, {
    'web.hcl': WEB,
    'windows.hcl': Buffer.from(
      `\ufeff${WEB.replace('job "web"', 'job "windows"').replaceAll('\n', '\r\n')}`,
      'utf16le',
    ),
    'three.vars': 'count = 3\nimage = "nginx"\n',
    'a.conf': 'listen 80;',
    'form.json': JSON.stringify({ job: { form: { task: { t: { driver: 'exec' } } } } }),
    'api.json': JSON.stringify({
      Job: { ID: 'api', TaskGroups: [{ Name: 'g', Tasks: [{ Name: 't', Driver: 'exec' }] }] },
    }),
    'world.json': JSON.stringify({
      jobs: [
        { file: 'web.hcl', variables: VARIABLES },
        { file: 'windows.hcl', variables: 'three.vars' },
        'form.json',
        'api.json',
      ],
    }),
  })
  const nomad = await startWorld(t, { scenario: path('world.json') })
  for (const [id, count] of Object.entries({ web: 2, windows: 3, form: 1, api: 1 })) {
    t.equal((await nomad.call(`GET /v1/job/${id}/allocations`)).length, count, id)
  }
  for (const id of ['web', 'windows']) {
    const { TaskGroups } = await nomad.call(`GET /v1/job/${id}`)
    t.equal(TaskGroups[0].Tasks[0].Templates[0].EmbeddedTmpl, 'listen 80;\n')
  }
})

t.test('a mistake in one names its cause', async (t) => {
  const path = scratch(t, {
    'web.hcl': WEB,
    'fenced.hcl': `\`\`\`hcl\n${WEB}\`\`\`\n`,
    'plain.hcl': WEB.replace(/.*file.*/, ''),
    'typo.vars': 'count = 1\nimage = "a"\nimgae = "b"\n',
    'api.json': '{"ID": "api"}',
    'spaced.hcl': WEB.replace('<<-EOT', '<<-EOT '),
  })
  const mistakes: [file: string, variables: any, expected: string][] = [
    ['web.hcl', {}, 'Unset variable "count", Unset variable "image"; set them under "variables"'],
    ['plain.hcl', path('typo.vars'), 'typo.vars:3: unknown variable "imgae"; did you mean "image"?'],
    ['api.json', path('typo.vars'), 'takes no variables'],
    ['fenced.hcl', VARIABLES, '(remove the Markdown fence)'],
    ['spaced.hcl', VARIABLES, "(remove the spaces after the heredoc's marker)"],
  ]
  for (const [file, variables, expected] of mistakes) {
    const { message } = await startMock({ scenario: { jobs: [{ file: path(file), variables }] } }).catch(
      (error) => error,
    )
    t.match(message, expected)
  }
})

t.test('the route alone lets a variable pass that the job does not declare', async (t) => {
  const nomad = await startWorld(t)
  const JobHCL = 'variable "replicas" { default = 1 }\njob "queue" {\n group "db" { count = var.replicas }\n}'
  t.has(await nomad.call('POST /v1/jobs/parse', { JobHCL, Variables: 'replica = 3' }), { TaskGroups: [{ Count: 1 }] })
})

t.test('the route reads no file, and bounds nesting, expansion and work', async (t) => {
  const nomad = await startWorld(t)
  const path = scratch(t, { 'a.txt': 'text' })
  const doubling = Array.from({ length: 40 }, (_, at) => `a${at + 1} = "\${local.a${at}}\${local.a${at}}"\n`).join('')
  const cases: [string, RegExp][] = [
    [withMeta(`file(${JSON.stringify(path('a.txt'))})`), /:3,.*filesystem function disabled/],
    [withMeta(`${'!'.repeat(100_000)}true`), /:3,.*limit of 64 levels/],
    [withMeta('[for a in range(1000): [for b in range(1000): range(1000)]]'), /:3,.*limit of 10000000 steps/],
    [withMeta('format("%999999999s", "a")'), /:3,.*limit of 10000000 steps/],
    [withMeta(`regex_replace("${'a'.repeat(6000)}", "(a|aa)*b|a", "")`), /:3,.*limit of 10000000 steps/],
    [withMeta(`regex_replace("", "(?i)${'[B-\u{1e000}]'.repeat(400)}", "")`), /:3,.*limit of 10000 characters/],
    [withMeta('bcrypt("a", 31)'), /:3,.*limit of 10000000 steps/],
    [`locals {\na0 = "x"\n${doubling}}\n${withMeta('local.a40')}`, /limit of 10000000 steps/],
  ]
  for (const [JobHCL, text] of cases) {
    t.match(await nomad.send('POST /v1/jobs/parse', { body: { JobHCL } }), { status: 400, text })
  }
  const JobHCL = withMeta(`regex_replace("${'word '.repeat(30_000)}", "\\\\s+", "")`)
  t.equal((await nomad.call('POST /v1/jobs/parse', { JobHCL })).Meta.a.length, 120_000, 'many near matches are cheap')
})
