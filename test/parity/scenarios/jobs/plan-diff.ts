// The names, order and annotations that `nomad job plan -verbose` prints.
import { readFileSync } from 'node:fs'
import { scenario } from '../../harness/scenario.ts'
import { constraint, idleJob, register, SECOND, TASK, type Parts } from './_jobs.ts'

const RICH = readFileSync(new URL('../../fixtures/planned.nomad.hcl', import.meta.url), 'utf8')
const BARE = 'job "rich" {\ndatacenters = ["nowhere"]\ngroup "g" {\ntask "t" { driver = "docker" }\n}\n}'
const BATCH = `job "batch" {
  type        = "batch"
  datacenters = ["nowhere"]
  periodic { crons = ["1 0 29 2 *", "0 0 29 2 *"] }
  parameterized { meta_required = ["a", "r1"] }
  task "t" {
    driver = "exec"
    dispatch_payload { file = "f1" }
    resources {
      network {
        port "a" { static = 1 }
      }
    }
  }
}`

const BY_CHANCE = ['Constraint', 'Volume', 'Static Port', 'Dynamic Port']

/** Nomad's order of some kinds of block varies from run to run. Each keeps its place among the other kinds. */
function steady(diff: any): any {
  const key = (object: any) => (BY_CHANCE.includes(object.Name) ? JSON.stringify(object) : '')
  const objects = diff.Objects?.map(steady).sort((a: any, b: any) =>
    a.Name === b.Name ? Number(key(a) > key(b)) - Number(key(a) < key(b)) : 0,
  )
  const inner = ['TaskGroups', 'Tasks'].filter((name) => diff[name]).map((name) => [name, diff[name].map(steady)])
  return { ...diff, Objects: objects ?? null, ...Object.fromEntries(inner) }
}

const LINUX = constraint('${attr.kernel.name}', '=', 'linux')
const service = (Name: string, more = {}) => ({ Name, Provider: 'nomad', PortLabel: '', ...more })
const checked = (Name: string) =>
  service(Name, {
    Tags: [Name],
    Checks: [{ Name, Type: 'tcp', PortLabel: '80', Interval: 9 * SECOND, Timeout: SECOND }],
  })
const template = (DestPath: string) => ({ DestPath, EmbeddedTmpl: 'text' })
const artifact = (RelativeDest: string) => ({ RelativeDest, GetterSource: 'source' })

const ADDITIONS: Parts[] = [
  ...[{ Spreads: [{ Attribute: '${meta.a}' }] }, { Meta: { a: 'b' } }, { Update: { Stagger: SECOND } }].map((job) => ({
    job,
  })),
  ...[
    { Spreads: [{ Attribute: '${meta.a}' }] },
    { ShutdownDelay: SECOND },
    { Tasks: [TASK, { ...TASK, Name: 'u' }] },
  ].map((group) => ({ group })),
  { group: { Services: [checked('a'), checked('b')] } },
  ...[
    ...[{ Constraints: [LINUX] }, { Affinities: [LINUX] }, { Services: [service('a')] }, { Leader: true }],
    ...[{ ShutdownDelay: SECOND }, { Lifecycle: { Hook: 'prestart' } }, { KillSignal: 'SIGINT' }],
    ...[{ RestartPolicy: { RenderTemplates: true } }, { LogConfig: { MaxFiles: 2 } }],
  ].map((task) => ({ task })),
]

const CHANGES: [Parts, Parts][] = [
  [{ task: { Templates: [template('a')] } }, { task: { Templates: [template('b')] } }],
  [{ task: { Artifacts: [artifact('a')] } }, { task: { Artifacts: [artifact('b')] } }],
  [{ task: { Artifacts: [artifact('a')] } }, { task: { Artifacts: [artifact('b'), artifact('c')] } }],
  [{ group: { Services: [service('a'), service('b')] } }, { group: { Services: [service('b'), service('c')] } }],
  [
    { group: { Services: [service('a', { PortLabel: 'x' })] } },
    { group: { Services: [service('a', { PortLabel: 'y' })] } },
  ],
  [
    { group: { Services: [service('a', { PortLabel: 'x' })] } },
    { group: { Services: [service('b', { PortLabel: 'y' })] } },
  ],
]

export default scenario({}, async (nomad) => {
  const parsed = async (JobHCL: string) => ({ Job: await nomad.call('PUT /v1/jobs/parse', { JobHCL }) })
  async function plan(title: string, before: { Job: any } | undefined, after: { Job: any }) {
    const { ID } = after.Job
    if (before) await register(nomad, before)
    const body = { ...after, Diff: true }
    await nomad.step(title, `PUT /v1/job/${ID}/plan`, { body, pick: ({ Diff }) => steady(Diff) })
  }

  for (const file of [RICH, BATCH]) {
    const job = await parsed(file)
    await plan(`${job.Job.ID}, new`, undefined, job)
    await plan(`${job.Job.ID}, changed throughout`, job, await parsed(file.replaceAll('1', '2')))
  }
  await plan('rich, unchanged', await parsed(RICH), await parsed(RICH))
  await plan('rich, emptied', await parsed(RICH), await parsed(BARE))
  for (const parts of ADDITIONS) await plan(JSON.stringify(parts), idleJob('j'), idleJob('j', parts))
  for (const pair of CHANGES) await plan(JSON.stringify(pair), idleJob('j', pair[0]), idleJob('j', pair[1]))
})
