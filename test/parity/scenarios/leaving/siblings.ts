// The order in which a group's tasks are killed, and what the delays mean when one of them ends by itself.
import { scenario } from '../../harness/scenario.ts'
import { seconds, stageOf } from './_leaving.ts'

const STAGE = seconds(12)
const SIDECAR = { Name: 'sidecar', Lifecycle: { Hook: 'prestart', Sidecar: true } }
const ONCE = { RestartPolicy: { Attempts: 0, Mode: 'fail' }, ReschedulePolicy: { Attempts: 0, Unlimited: false } }

export default scenario({}, async (nomad) => {
  const stage = await stageOf(nomad, {
    leader: {
      tasks: [
        { Leader: true, stopsAfter: 12 },
        { Name: 'other', stopsAfter: 12 },
      ],
    },
    sidecar: { tasks: [{ stopsAfter: 12 }, { ...SIDECAR, stopsAfter: 12 }] },
    failed: { ShutdownDelay: STAGE, ...ONCE, tasks: [{}, { Name: 'other', stopsAfter: 12 }] },
    chain: { isPlain: true, ShutdownDelay: 2 * STAGE },
    signal: { isPlain: true, tasks: [{ Driver: 'raw_exec', KillSignal: 'SIGTERM', KillTimeout: STAGE }] },
  })
  const note = async (title: string) => {
    for (const id of ['leader', 'sidecar', 'failed', 'chain']) {
      const statuses = (await stage.allocations(id)).map(({ ClientStatus }) => ClientStatus)
      const { json: volume } = await nomad.send(`GET /v1/volume/csi/${id}`)
      nomad.note(`${title}: ${id}`, { statuses, claims: volume?.Allocations.length })
    }
  }
  await stage.begin()

  const [{ ID }] = await stage.allocations('failed')
  await nomad.call(`PUT /v1/client/allocation/${ID}/signal`, { Task: 'main', Signal: 'SIGKILL' })
  for (const id of ['leader', 'sidecar', 'signal']) await nomad.call(`DELETE /v1/job/${id}`)
  await stage.run('chain', { release: 2, ShutdownDelay: null })
  stage.startClock()
  await stage.reach(6)
  await stage.note('kill_signal', ['signal'])
  await stage.run('chain', { release: 3, ShutdownDelay: null })
  await stage.reach(19)
  await note('one after the other')
  await stage.reach(34)
  await note('all have ended')
})
