// A node that stays away for longer than `lost_after`.
import { scenario } from '../../harness/scenario.ts'
import { seconds, stageOf } from './_leaving.ts'

const LostAfter = seconds(30)

export default scenario({ nodes: 2 }, async (nomad) => {
  const stage = await stageOf(nomad, {
    kept: { Disconnect: { LostAfter, Replace: false } },
    replaced: { isPlain: true, Disconnect: { LostAfter }, ReschedulePolicy: { Delay: seconds(15) } },
    batch: { type: 'batch', isPlain: true, Disconnect: { LostAfter } },
    system: { type: 'system', nodes: [2], isPlain: true, Disconnect: { LostAfter } },
    stopped: { Disconnect: { LostAfter, Replace: false } },
    stopping: { ShutdownDelay: seconds(3600) },
  })
  await stage.begin(() => nomad.call('DELETE /v1/job/stopping'))

  await stage.setHeartbeats(false)
  stage.startClock()
  await stage.reach(8)
  await nomad.call('DELETE /v1/job/stopped')
  await stage.reach(24)
  await stage.note('before')

  await stage.reach(65)
  await stage.nudge('nudge')
  await stage.running('kept')
  await stage.noteNode('the node')
  await stage.notePlugin('its plugin')
  await stage.note('after')
})
