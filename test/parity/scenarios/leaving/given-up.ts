// What keeps a silent node `disconnected`, and what a drain's deadline does there.
import { scenario } from '../../harness/scenario.ts'
import { addExitRule, letPass } from '../tasks/_tasks.ts'
import { jobOf, seconds, stageOf } from './_leaving.ts'

const KEPT = { Disconnect: { LostAfter: seconds(3600), Replace: false } }

export default scenario({ nodes: 2 }, async (nomad) => {
  const stage = await stageOf(nomad, {
    stopped: KEPT,
    system: { type: 'system', nodes: [2], isPlain: true, ShutdownDelay: seconds(3600) },
    waiting: { isPlain: true, nodes: [2], ShutdownDelay: seconds(3600) },
  })
  await stage.begin(async () => {
    await stage.run('waiting', { release: 2 })
    await addExitRule(nomad, { job: 'done' })
    await nomad.call(
      'PUT /v1/jobs',
      jobOf('done', { type: 'batch', isPlain: true, tasks: [{ exit: [0, 0] }], ...KEPT }),
    )
    await nomad.until('its end', async () => (await stage.allocations('done'))[0].ClientStatus === 'complete')
    await letPass(nomad, 15)
    await nomad.pause(15_000)
  })

  await stage.setHeartbeats(false)
  stage.startClock()
  await stage.reach(5)
  await nomad.call(`PUT /v1/node/${stage.node}/drain`, { DrainSpec: { Deadline: -1 } })
  await stage.reach(15)
  await stage.note('a deadline stops a system job, and does not lose it', ['system', 'stopped'], 'evaluations')
  await nomad.call('DELETE /v1/job/stopped')
  await stage.reach(80)
  await stage.noteNode('with only a finished allocation that has a `lost_after`')

  await nomad.call('DELETE /v1/job/done?purge=true')
  await stage.reach(145)
  await stage.noteNode('with only a stopped one')
  await stage.note('which stays', ['system', 'stopped'], 'evaluations')

  await stage.setHeartbeats(true)
  await nomad.pause(15_000)
  await stage.note('back', ['stopped', 'waiting'], 'evaluations')

  await nomad.call(`PUT /v1/node/${stage.node}/drain`, { MarkEligible: true })
  await nomad.pause(15_000)
  await stage.note(
    'a system job waits for its own allocation, which the servers count as gone',
    ['system'],
    'evaluations',
  )
})
