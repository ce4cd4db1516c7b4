// A node without any `lost_after` is down as soon as it misses its heartbeats.
import { scenario } from '../../harness/scenario.ts'
import { seconds, stageOf } from './_leaving.ts'

export default scenario({ nodes: 2 }, async (nomad) => {
  const stage = await stageOf(nomad, {
    unreplaced: { isPlain: true, Disconnect: { Replace: false } },
    fenced: { Disconnect: { StopOnClientAfter: seconds(3600) } },
    evaluated: { type: 'batch', isPlain: true, Disconnect: { StopOnClientAfter: seconds(3600) } },
    delayed: { isPlain: true, ShutdownDelay: seconds(25) },
    stopping: { ShutdownDelay: seconds(3600) },
    system: { type: 'system', nodes: [2], isPlain: true, ShutdownDelay: seconds(3600) },
    sysbatch: { type: 'sysbatch', nodes: [2], isPlain: true },
  })
  await stage.begin(() => nomad.call('DELETE /v1/job/stopping'))

  await stage.setHeartbeats(false)
  await nomad.pause(5000)
  await stage.nudge('nudge')
  await nomad.pause(5000)
  await stage.noteNode('the node')
  await stage.note('away')
  await nomad.call('PUT /v1/job/evaluated/evaluate', { JobID: 'evaluated' })
  await stage.running('evaluated')
  await stage.note('any evaluation ends the wait', ['evaluated'])

  await stage.setHeartbeats(true)
  stage.startClock()
  await stage.reach(40)
  await stage.note('back', ['unreplaced', 'fenced', 'evaluated', 'delayed', 'system', 'sysbatch'], 'evaluations')
})
