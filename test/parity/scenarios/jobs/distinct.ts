import { scenario } from '../../harness/scenario.ts'
import { constraint, register, running, sleepingJob, type Parts } from './_jobs.ts'

const distinct = (property: string, allowed = '') => constraint(property, 'distinct_property', allowed)
const DATACENTER = distinct('${node.datacenter}')
const HOSTS = constraint('', 'distinct_hosts')

const counted = (Count: number, ...Constraints: object[]): Parts => ({ group: { Count, Constraints } })
const twoGroups = (fields = {}) => ['g', 'h'].map((Name) => ({ ...sleepingJob('').Job.TaskGroups[0], Name, ...fields }))

const CASES: Record<string, Parts> = {
  'one-in-each': counted(3, DATACENTER),
  'two-in-each': counted(4, distinct('${node.datacenter}', '2')),
  'by-name': counted(3, distinct('${node.unique.name}')),
  'missing-property': counted(2, distinct('${meta.rack}')),
  'empty-property': counted(2, distinct('${node.class}')),
  'plain-text': counted(2, distinct('abc')),
  'hosts-come-first': counted(2, DATACENTER, HOSTS),
  'across-groups': { job: { Constraints: [DATACENTER], TaskGroups: twoGroups() } },
  'within-groups': { job: { TaskGroups: twoGroups({ Constraints: [DATACENTER] }) } },
  system: { job: { Type: 'system', Constraints: [DATACENTER] } },
  'system-missing-property': { job: { Type: 'system', Constraints: [distinct('${meta.rack}')] } },
  'system-hosts': { job: { Type: 'system', Constraints: [HOSTS], TaskGroups: twoGroups() } },
}

export default scenario({ nodes: 2 }, async (nomad) => {
  const run = async (title: string, id: string, parts: Parts) => {
    const { EvalID } = await register(nomad, sleepingJob(id, parts))
    const { FailedTGAllocs = {} } = await nomad.call(`GET /v1/evaluation/${EvalID}`)
    const placed = (await nomad.call(`GET /v1/evaluation/${EvalID}/allocations`)).length
    // Which of two groups loses is left to chance.
    nomad.note(title, { placed, failures: Object.values(FailedTGAllocs) }, { hostFacts: ['AllocationTime'] })
  }

  for (const [id, parts] of Object.entries(CASES)) await run(id, id, parts)
  for (const id of ['one-in-each', 'system']) {
    await running(nomad, id, 1)
    await run(`${id} again`, id, CASES[id])
    await run(`${id} is replaced`, id, { ...CASES[id], task: { Env: { A: '1' } } })
  }
})
