// Nomad's servers and clients race, so the number of events varies. The states that each thing goes through do not.
import { claimJob } from '../../../support/jobs.ts'
import { scenario } from '../../harness/scenario.ts'
import { eventsIn, follow, replay } from './_events.ts'
import { addVolume, HEALTHY_MS, runJob, untilAllocation } from './_world.ts'

const TOPICS = ['CSIVolume', 'Job', 'Allocation', 'Evaluation']

function stateOf({ Type, Key, Namespace, FilterKeys, Payload }: any) {
  const { Volume, Job, Allocation, Evaluation, Node, Plugin } = Payload
  const state = (Volume && [Volume.AccessMode, Volume.WriteAllocs, Volume.Allocations, Volume.Schedulable]) ??
    (Job && [Job.Status, Job.Stop]) ??
    (Allocation && [Allocation.DesiredStatus, Allocation.ClientStatus, 'Job' in Allocation]) ??
    (Evaluation && [Evaluation.TriggeredBy, Evaluation.Status]) ??
    (Node && [Node.SchedulingEligibility, Node.SecretID]) ?? [
      Plugin.NodesHealthy,
      Object.keys(Plugin.Nodes),
      Plugin.Allocations,
    ]
  return { Type, Key, Namespace, FilterKeys, Payload: Object.keys(Payload), State: state }
}

/** The first and the last event of a topic. */
function ends(events: any[], topic: string) {
  const states = events.filter(({ Topic }) => Topic === topic).map(stateOf)
  return { first: states.at(0), last: states.at(-1) }
}

export default scenario({}, async (nomad) => {
  await nomad.pause(HEALTHY_MS) // or the plugin's own job would join in
  await addVolume(nomad, 'db')
  const stream = await follow(nomad, 'the stream', '')
  await stream.lines()
  async function noteEvents(phase: string, topics: string[]) {
    const events = eventsIn(await stream.lines())
    for (const topic of topics) nomad.note(`${phase}: ${topic}`, ends(events, topic))
  }

  await runJob(nomad, 'web', 'default', claimJob('web', 'db'))
  await noteEvents('run', TOPICS)

  await nomad.call('DELETE /v1/job/web')
  await untilAllocation(nomad, 'web', 'complete')
  await nomad.until('the release', async () => (await nomad.call('GET /v1/volume/csi/db')).AccessMode === '')
  await noteEvents('stop', TOPICS)

  await nomad.call('DELETE /v1/job/web?purge=true')
  await noteEvents('purge', TOPICS)

  const [{ ID }] = await nomad.call('GET /v1/nodes')
  await nomad.pause(2000)
  await stream.lines()
  await nomad.call(`PUT /v1/node/${ID}/eligibility`, { Eligibility: 'ineligible' })
  await noteEvents('ineligible', ['Node'])
  await nomad.call(`PUT /v1/node/${ID}/eligibility`, { Eligibility: 'eligible' })
  await stream.lines()

  await nomad.startPlugin('two')
  const pluginEvents = eventsIn(await stream.lines()).filter(({ Topic, Key }) => Topic === 'CSIPlugin' && Key === 'two')
  const healthy = pluginEvents.find(({ Payload }) => Payload.Plugin.NodesHealthy === 1)
  nomad.note('a plugin appears, and turns healthy', [pluginEvents[0], healthy].map(stateOf))
  stream.close()

  await nomad.stopPlugin('two')
  const replayed = eventsIn(await replay(nomad, 'a replay', 'topic=CSIPlugin:two&topic=Node'))
  const plugins = replayed.flatMap(({ Payload }) => Payload.Plugin ?? [])
  const nodes = replayed.flatMap(({ Payload }) => Payload.Node ?? [])
  nomad.note('shows the instances of its own time', {
    'before the plugin ran': plugins[0].Nodes,
    'while it ran': Object.keys(plugins.find(({ NodesHealthy }) => NodesHealthy === 1).Nodes),
    'on the new node': Object.keys(nodes[0].CSINodePlugins ?? {}),
    'on the node, at some time': nodes.some(({ CSINodePlugins }) => CSINodePlugins?.two?.Healthy),
  })
})
