import type { Test } from 'tap'
import type { MockOptions, Problem } from '../../src/index.ts'
import { claimJob, pluginJob, type ClaimJobOptions, type PluginType } from './jobs.ts'
import { startWorld } from './world.ts'

type Edit = (job: any, group: any) => unknown

/** Two nodes, the volume `db` and a frozen clock, which each test gets afresh. */
export async function startProblemWorld(t: Test, options?: MockOptions) {
  const scenario = { clock: { set: '2030-01-01T00:00:00Z', frozen: true }, volumes: [{ id: 'db' }] }
  const nomad = await startWorld(t, { nodes: 2, scenario, ...options })
  t.afterEach(() => nomad.reset())

  /** Gives the hint. */
  async function submit({ Job }: { Job: any }, edit?: Edit): Promise<string> {
    edit?.(Job, Job.TaskGroups[0])
    const { status, text, headers } = await nomad.send('PUT /v1/jobs', { body: { Job } })
    if (status !== 200) throw new Error(text)
    return String(headers['x-mock-hint'] ?? '')
  }
  return {
    ...nomad,
    submit,
    run: (id: string, volume = 'db', edit?: Edit, more?: ClaimJobOptions) => submit(claimJob(id, volume, more), edit),
    runPlugin: (type: PluginType, edit?: Edit) => submit(pluginJob('ebs', { type }), edit),
    hintOf: async (line: string, body?: unknown) => String((await nomad.send(line, { body })).headers['x-mock-hint']),
    /** Asserts that there is just this one. */
    async only(t: Test, expected: Partial<Record<keyof Problem, unknown>>): Promise<Problem> {
      const problems = await nomad.problems()
      t.match(problems, [expected])
      t.same(problems.slice(1), [])
      return problems[0]!
    },
    none: async (t: Test, message?: string) => void t.same(await nomad.problems(), [], message),
  }
}

export const deployed: Edit = (_job, group) => (group.Update = { MaxParallel: 1 })
export const elsewhere: Edit = (job) => (job.Datacenters = ['eu-west'])
