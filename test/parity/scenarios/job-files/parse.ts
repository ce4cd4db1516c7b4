// /v1/jobs/parse: the language, the functions, and what becomes of each block.
import { readFileSync } from 'node:fs'
import { scenario } from '../../harness/scenario.ts'
import { IN_GROUP, IN_JOB, IN_TASK, WHOLE_FILES } from './_bodies.ts'
import type { Case, Cases } from './_cases.ts'
import { EXPRESSIONS } from './_expressions.ts'
import { FUNCTIONS } from './_functions.ts'
import { LOCALS, VARIABLES } from './_variables.ts'

const PARSE = 'PUT /v1/jobs/parse'

const inJob = (body: string) => `job "j" {\n${body}\n}\n`
const inGroup = (body: string) => inJob(`group "g" {\n${body}\n}`)
const inTask = (body: string) => inGroup(`task "t" {\n${body}\n}`)
const inConfig = (expression: string) => inTask(`config {\nv = ${expression}\n}`)

const configOf = (job: any) => job.TaskGroups[0].Tasks[0].Config

/** The fixtures show each block whole, so the other cases leave out a struct's unset fields. */
function setParts(value: any): any {
  if (value === null || typeof value !== 'object') return value
  if (Array.isArray(value)) return value.map(setParts)
  const set = Object.entries(value).filter(([key, item]) => item || !/^[A-Z]/.test(key))
  return Object.fromEntries(set.map(([key, item]) => [key, setParts(item)]))
}

const firstMistake = (text: string) => text.split(/, and \d+ other diagnostic|\n(?=input\.hcl:|<nil>:)/)[0]
const lineOf = (text: string) => /input\.hcl:(\d+),/.exec(text)?.[1]

const DEFAULTS = [
  ...['service', 'batch', 'system', 'sysbatch', 'x'].map((type) => `type = "${type}"\ngroup "g" {\ntask "t" {}\n}`),
  'type = "batch"\nupdate { canary = 1 }\nmigrate { max_parallel = 2 }\ngroup "g" {\nupdate { max_parallel = 3 }\n}',
  'group "g" {\nrestart { attempts = 1 }\ntask "t" {\nrestart { mode = "delay" }\n}\n}',
  'group "g" {\ncount = 3\nscaling { max = 5 }\n}\ngroup "h" {\nscaling {\nmin = 2\nmax = 5\n}\n}',
  'multiregion {}\nperiodic { time_zone = "" }',
  'task "t" {\nresources { cores = 2 }\ntemplate { change_mode = "signal" }\nartifact {\nmode = "file"\nsource = "a/b"\n}\n}',
  'task "t" {\nservice {\ncheck_restart { limit = 2 }\ncheck { success_before_passing = -1 }\n}\n}',
]

export default scenario({}, async (nomad) => {
  const parse = (piece: Case, wrap: (text: string) => string, Canonicalize = false) => {
    const [text, Variables] = [piece].flat()
    return nomad.send(PARSE, { body: { JobHCL: wrap(text), Variables, Canonicalize } })
  }
  async function play(cases: Cases, wrap: (text: string) => string, pick: (job: any) => unknown) {
    const kinds = [
      [cases.read, String],
      [cases.refused, firstMistake],
      [cases.refusedInOwnWords, lineOf],
    ] as const
    for (const [pieces = [], told] of kinds) {
      for (const piece of pieces) {
        const { status, json, text } = await parse(piece, wrap)
        nomad.note([piece].flat().join(' with '), [status, status === 200 ? pick(json) : told(text)])
      }
    }
  }

  await nomad.step('no body', PARSE)
  await nomad.step('no file', PARSE, { body: {} })
  await nomad.step('a file that is no text', PARSE, { body: { JobHCL: 1 } })
  await nomad.step('a mistake', PARSE, { body: { JobHCL: inJob('color = 1') } })
  const unset = await parse('variable "a" {}\nvariable "b" {}\njob "j" {}', String)
  nomad.note('every unset variable', unset.text.replace('Failed to parse job: ', '').split('\n').sort())
  await nomad.step('the wrong method', 'GET /v1/jobs/parse')
  await nomad.step('the query has no say', 'POST /v1/jobs/parse?region=none&namespace=other', {
    body: { JobHCL: inJob(''), Canonicalize: true },
  })
  for (const name of ['every-block', 'every-argument']) {
    const JobHCL = readFileSync(new URL(`../../fixtures/${name}.nomad.hcl`, import.meta.url), 'utf8')
    await nomad.step(name, PARSE, { body: { JobHCL } })
    await nomad.step(`${name}, with defaults`, PARSE, { body: { JobHCL, Canonicalize: true } })
  }
  for (const body of DEFAULTS) nomad.note(`defaults of ${body}`, setParts((await parse(body, inJob, true)).json))

  await play(EXPRESSIONS, inConfig, configOf)
  await play(FUNCTIONS, inConfig, configOf)
  await play(VARIABLES, (blocks) => `${blocks}\n${inConfig('var.a')}`, configOf)
  await play(LOCALS, (blocks) => `${blocks}\n${inConfig('local.a')}`, configOf)
  await play(IN_TASK, inTask, (job) => setParts(job.TaskGroups[0].Tasks))
  await play(IN_GROUP, inGroup, (job) => setParts(job.TaskGroups))
  await play(IN_JOB, inJob, setParts)
  await play(WHOLE_FILES, String, setParts)
})
