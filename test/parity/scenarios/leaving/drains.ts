import { scenario } from '../../harness/scenario.ts'
import { seconds, stageOf, type JobPlan } from './_leaving.ts'

const QUICK = { MinHealthyTime: seconds(0.1) }
const MANUAL = { ...QUICK, HealthCheck: 'manual' }
const atOnce = (MaxParallel: number) => ({ Migrate: { ...QUICK, MaxParallel } })

const PLANS: Record<string, JobPlan> = {
  one: { Count: 2, ShutdownDelay: seconds(20) },
  two: { Count: 3, isPlain: true, ShutdownDelay: seconds(20), ...atOnce(2) },
  none: { ShutdownDelay: seconds(15), ...atOnce(0) },
  nowhere: { Count: 2, nodes: [2] },
  changed: { isPlain: true, ...atOnce(0) },
  deployed: { Count: 2, isPlain: true, Update: QUICK },
  unjudged: { isPlain: true, Update: MANUAL },
  canary: { isPlain: true, Update: { ...QUICK, Canary: 1 } },
  batch: { type: 'batch' },
  sysbatch: { type: 'sysbatch', nodes: [2], isPlain: true },
  system: { type: 'system', nodes: [2], ShutdownDelay: seconds(15) },
}

export default scenario({ nodes: 2 }, async (nomad) => {
  const stage = await stageOf(nomad, PLANS)
  const drain = (body: object) => nomad.call(`PUT /v1/node/${stage.node}/drain`, body)
  async function noteEvent(title: string) {
    const { Events } = await nomad.call(`GET /v1/node/${stage.node}`)
    nomad.note(
      title,
      Events.findLast(({ Subsystem }: any) => Subsystem === 'Drain'),
    )
  }
  await stage.begin(async () => {
    await stage.run('canary', { release: 2 })
    await stage.running('canary', 2)
  })

  await drain({ DrainSpec: { Deadline: seconds(3600) } })
  stage.startClock()
  await stage.reach(14)
  await stage.note(
    'the first to go',
    Object.keys(PLANS).filter((id) => id !== 'canary'),
  )
  // Nomad takes the canary or its namesake first, by chance.
  await stage.note('a canary moves too', ['canary'], 'evaluations')
  await stage.noteNode('the node')
  await stage.run('changed', atOnce(1))

  await stage.reach(34)
  await stage.note('the next, once the replacements are healthy', ['one', 'two', 'changed'])
  await drain({ MarkEligible: false })
  await noteEvent('the drain is cancelled')
  await stage.reach(58)
  await stage.note('what had not moved stays', ['one', 'two', 'none', 'nowhere'])
  await stage.noteNode('and the node takes no more')

  await drain({ DrainSpec: { Deadline: seconds(6) } })
  stage.startClock()
  await stage.reach(6)
  await nomad.until('the drain', async () => !(await nomad.call(`GET /v1/node/${stage.node}`)).Drain)
  await noteEvent('the deadline ends a drain')
  await stage.reach(15)
  await stage.note('and stops all the rest', ['none', 'nowhere', 'unjudged', 'batch', 'sysbatch', 'system'])
  await stage.notePlugin('the plugin too')
  await stage.reach(30)
  await stage.running('none')
  await stage.note('their volumes leave without it', ['none', 'system'])
})
