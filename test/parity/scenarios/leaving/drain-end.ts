// What a drain with time to spare waits for.
import { scenario } from '../../harness/scenario.ts'
import { seconds, stageOf } from './_leaving.ts'

export default scenario({ nodes: 2 }, async (nomad) => {
  const stage = await stageOf(nomad, {
    sysbatch: { type: 'sysbatch', nodes: [2], isPlain: true },
    service: { ShutdownDelay: seconds(15) },
    system: { type: 'system', nodes: [2], ShutdownDelay: seconds(15) },
  })
  await stage.begin()

  const drain = (DrainSpec: object | null) => nomad.call(`PUT /v1/node/${stage.node}/drain`, { DrainSpec })
  await drain({ Deadline: seconds(3600) })
  stage.startClock()
  await stage.reach(25)
  await stage.noteNode('it waits for a sysbatch job')
  await stage.note('though the service has left', ['system', 'sysbatch'])

  await drain(null)
  await nomad.call('DELETE /v1/job/sysbatch')
  await nomad.call(`PUT /v1/node/${stage.node}/eligibility`, { Eligibility: 'eligible' })
  await stage.run('service', { nodes: [2], release: 2 })
  await stage.reach(45)
  await stage.running('service')
  await drain({ Deadline: seconds(3600) })
  stage.startClock()
  await stage.reach(9)
  await stage.noteNode('it waits for a service to end')
  await stage.note('meanwhile', ['system'])
  await stage.reach(25)
  await stage.noteNode('but not for system jobs')
  await stage.note('which are told to stop', ['system'])
  await stage.reach(40)
  await stage.note('and end later', ['system'])
})
