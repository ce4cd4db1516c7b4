import { scenario } from '../../harness/scenario.ts'
import { register, running, sleepingJob } from '../jobs/_jobs.ts'
import { eventsIn, follow } from './_events.ts'

export default scenario({}, async (nomad) => {
  const stream = await follow(nomad, 'the stream', 'topic=Evaluation')
  await register(
    nomad,
    sleepingJob('j', { job: { Type: 'batch' }, group: { Update: null }, task: { Driver: 'raw_exec' } }),
  )
  await running(nomad, 'j', 1)
  const events = eventsIn(await stream.lines()).filter(({ FilterKeys }) => FilterKeys.includes('j'))
  nomad.note(
    'an evaluation that places',
    events.map(({ Type, Payload }) => `${Type}: ${Payload.Evaluation.Status}`),
  )
})
