import { scenario } from '../../harness/scenario.ts'
import { settled, start } from '../tasks/_tasks.ts'

export default scenario({}, async (nomad) => {
  const [{ ID }] = await nomad.call('GET /v1/nodes')
  await start(nomad, 'backup') // a batch job keeps the drain from ending
  await settled(nomad, 'backup', ['running'])

  for (const MarkEligible of [false, true]) {
    await nomad.call(`PUT /v1/node/${ID}/drain`, { DrainSpec: { Deadline: 3600e9 } })
    await nomad.call(`PUT /v1/node/${ID}/drain`, { MarkEligible })
    await nomad.step(`cancelled with MarkEligible ${MarkEligible}`, `GET /v1/node/${ID}`, {
      pick: ({ Drain, LastDrain, SchedulingEligibility }) => [Drain, LastDrain.Status, SchedulingEligibility],
    })
  }
})
