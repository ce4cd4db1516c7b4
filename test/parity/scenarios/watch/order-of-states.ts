// The states that a client can see between a request and its outcome. The emulator runs this under lag.
import { claimJob, pluginJob } from '../../../support/jobs.ts'
import { scenario } from '../../harness/scenario.ts'
import { untilHeldBy } from '../claims/_claims.ts'
import { eventsIn, follow } from './_events.ts'
import { addVolume, HEALTHY_MS, untilAllocation } from './_world.ts'

const STATES: Record<string, (record: any) => string> = {
  Job: ({ Status, Stop }) => `${Status}${Stop ? ', stopped' : ''}`,
  Evaluation: ({ TriggeredBy, Status }) => (TriggeredBy.startsWith('job-') ? Status : ''),
  Allocation: ({ DesiredStatus, ClientStatus }) => `${DesiredStatus}/${ClientStatus}`,
  Volume: ({ WriteAllocs }) => `${Object.keys(WriteAllocs ?? {}).length} claims`,
  Plugin: ({ ID, NodesHealthy, NodesExpected }) => (ID === 'two' ? `${NodesHealthy}/${NodesExpected} healthy` : ''),
}

/** Each new state of these kinds of record, by the write that brought it. */
function changes(events: any[], kinds: string[]): string[][] {
  const last = new Map<string, string>()
  const byWrite = new Map<number, string[]>()
  for (const { Index, Payload } of events) {
    const kind = kinds.find((name) => name in Payload)
    const state = kind && STATES[kind](Payload[kind])
    if (!kind || !state || last.get(kind) === state) continue
    last.set(kind, state)
    byWrite.set(Index, [...(byWrite.get(Index) ?? []), `${kind} ${state}`].sort())
  }
  return [...byWrite.values()]
}

export default scenario({}, async (nomad) => {
  const moveClock = (change: object) => nomad.target.isReal || nomad.call('POST /_mock/clock', change)
  await nomad.pause(HEALTHY_MS) // or the plugin's own job would join in
  await addVolume(nomad, 'db')
  await moveClock({ lag: '1s', frozen: true })
  const stream = await follow(nomad, 'the stream', '')
  await stream.lines()

  async function phase(line: string, body: unknown, settle: () => Promise<unknown>) {
    await nomad.call(line, body)
    await moveClock({ advance: '3s' })
    await settle()
    return eventsIn(await stream.lines())
  }

  const run = await phase('PUT /v1/jobs', claimJob('web', 'db'), () => untilAllocation(nomad, 'web', 'running'))
  nomad.note('a job is run', changes(run, ['Job', 'Evaluation', 'Allocation', 'Volume']))

  const stop = await phase('DELETE /v1/job/web', undefined, async () => {
    await untilAllocation(nomad, 'web', 'complete')
    await untilHeldBy(nomad, 'db', 0)
  })
  // The node reports the allocation's end while the plugin unpublishes, and either may be first.
  nomad.note('it is stopped: its allocation', changes(stop, ['Job', 'Evaluation', 'Allocation']))
  nomad.note('it is stopped: its volume', changes(stop, ['Job', 'Evaluation', 'Volume']))

  const plugin = await phase('PUT /v1/jobs', pluginJob('two'), () =>
    nomad.until('the plugin', async () => (await nomad.call('GET /v1/plugin/csi/two')).NodesHealthy === 1),
  )
  nomad.note('a plugin starts', changes(plugin, ['Evaluation', 'Allocation', 'Plugin']))
  stream.close()
})
