// A batch job's end, and what does and does not run it again.
import { scenario } from '../../harness/scenario.ts'
import { createVolumes, inOrder, noteCallNames, ofType, run, untilHeldBy } from '../claims/_claims.ts'
import { evaluated, register } from '../jobs/_jobs.ts'
import {
  addExitRule,
  jobOf,
  letPass,
  NEVER_RESCHEDULED,
  noteRun,
  restarts,
  settled,
  start,
  type JobPlan,
} from './_tasks.ts'

export default scenario({}, async (nomad) => {
  await createVolumes(nomad, ['backup'])
  await addExitRule(nomad, { job: 'backup' })
  await run(nomad, 'backup', {}, (job, group, task) => {
    ofType('batch')(job, group, task)
    task.Config.args = ['0']
  })
  await noteRun(nomad, 'a backup has finished', 'backup', ['complete'])
  await untilHeldBy(nomad, 'backup', 0)
  noteCallNames(nomad, 'and has given its volume back', 'backup')

  const outcomes = { complete: 0, failed: 1 }
  for (const type of ['batch', 'sysbatch']) {
    for (const [status, code] of Object.entries(outcomes)) {
      const id = `${type}-${status}`
      const group = { ...restarts(0), ...(type === 'batch' && NEVER_RESCHEDULED) }
      const plan: JobPlan = { type, tasks: [{ exit: [0, code] }], group }
      let runs = 1
      const again = async (title: string, job: object, runsAgain: boolean) => {
        const body = jobOf(id, { ...plan, job })
        const pick = ({ Annotations }: any) => Annotations
        await nomad.step(`${id}: plan ${title}`, `PUT /v1/job/${id}/plan`, { body, pick })
        await register(nomad, body)
        runs += Number(runsAgain)
        await noteRun(nomad, `${id}: ${title}`, id, Array(runs).fill(status))
      }
      await start(nomad, id, plan)
      await settled(nomad, id, [status])
      await again('the same job', {}, false)
      await again('another priority', { Priority: 60 }, type === 'batch')
      await again('other meta', { Meta: { run: '2' } }, true)
      await evaluated(nomad, (await nomad.call(`DELETE /v1/job/${id}`)).EvalID)
      await register(nomad, jobOf(id, { ...plan, job: { Meta: { run: '2' } } }))
      const allocations = inOrder(await nomad.call(`GET /v1/job/${id}/allocations`))
      nomad.note(
        `${id}: stopped, and submitted again`,
        allocations.map(({ JobVersion, DesiredStatus }) => [JobVersion, DesiredStatus]),
      )
    }
  }

  const [done] = await settled(nomad, 'backup', ['complete'])
  await nomad.call(`PUT /v1/allocation/${done.ID}/stop`)
  await noteRun(nomad, 'stopping an allocation that is complete', 'backup', ['complete'])

  await start(nomad, 'retried', { tasks: [{ exit: [0, 3] }], group: restarts(1) })
  await letPass(nomad, 10)
  await noteRun(nomad, 'a failure is restarted, and then rescheduled', 'retried', ['failed', 'failed'])
})
