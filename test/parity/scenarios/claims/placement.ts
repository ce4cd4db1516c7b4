import { capability, volumeBody } from '../../../support/volumes.ts'
import { scenario } from '../../harness/scenario.ts'
import * as steps from './_claims.ts'

const { MULTI, READER } = steps

export default scenario({ nodes: 2 }, async (nomad) => {
  await Promise.all([
    steps.startPlugin(nomad, 'small', { sim: { maxVolumes: 1 } }),
    steps.startPlugin(nomad, 'zoned', { sim: { topology: { zone: 'a', rack: '1' } } }),
    steps.startPlugin(nomad, 'headless', { type: 'controller' }),
  ])
  const register = (id: string, fields = {}) =>
    nomad.call('PUT /v1/volumes', volumeBody(id, { ExternalID: `vol-${id}`, ...fields }))
  // Nomad looks at a blocked job again only when something else ends. The emulator does not wait for that.
  const nudge = async (id: string) => {
    await steps.createVolumes(nomad, [id])
    await steps.run(nomad, id)
    await steps.reach(nomad, id, 'running')
    await nomad.call(`DELETE /v1/job/${id}`)
  }
  const outcome = async (title: string, id: string, ...statuses: string[]) => {
    await steps.reach(nomad, id, ...statuses)
    await steps.noteOutcome(nomad, title, id)
  }

  await steps.run(nomad, 'later', { ...MULTI, count: 2 })
  await steps.reach(nomad, 'later')
  await steps.noteJob(nomad, 'a missing volume', 'later')
  await register('later')
  await nudge('first')
  await steps.reach(nomad, 'later', 'running', 'running')
  await steps.noteJob(nomad, 'registering it unblocks the job', 'later')

  await steps.createVolumes(nomad, ['each[0]', 'each[2]'])
  await steps.run(nomad, 'each', { count: 4, PerAlloc: true })
  await steps.reach(nomad, 'each', 'running')
  await steps.noteJob(nomad, 'per_alloc stops at the first that is missing', 'each')
  await register('each[1]')
  await nudge('second')
  await steps.reach(nomad, 'each', 'running', 'running', 'running')
  await steps.noteJob(nomad, 'and goes on when it appears', 'each')

  await steps.createVolumes(nomad, ['one', 'two'], { PluginID: 'small' })
  await steps.run(nomad, 'elsewhere', { Source: 'one', node: 'node-2' })
  await outcome('a node without the plugin', 'elsewhere')
  await steps.run(nomad, 'one', MULTI)
  await steps.reach(nomad, 'one', 'running')
  await steps.run(nomad, 'two')
  await outcome('a node that is full', 'two')
  await steps.run(nomad, 'one-more', { ...MULTI, Source: 'one' })
  await outcome('even for a volume that it holds', 'one-more')

  const topologies = {
    part: [{ zone: 'a' }],
    other: [{ zone: 'b' }],
    more: [{ zone: 'a', rack: '1', slot: '2' }],
    either: [{ zone: 'b' }, { rack: '1' }],
  }
  for (const [id, segments] of Object.entries(topologies)) {
    const RequestedTopologies = { Required: segments.map((Segments) => ({ Segments })) }
    await register(id, { PluginID: 'zoned', RequestedTopologies })
    await steps.run(nomad, id)
    await outcome(`topology: ${id}`, id, ...(['part', 'either'].includes(id) ? ['running'] : []))
  }
  await steps.createVolumes(nomad, ['made'], { PluginID: 'zoned' })
  await steps.run(nomad, 'made')
  await outcome("topology: the plugin's own", 'made', 'running')

  await register('archive', { RequestedCapabilities: [capability('multi-node-reader-only')] })
  await steps.run(nomad, 'archive')
  await nomad.pause(4000)
  await steps.noteOutcome(nomad, 'a writer on a free volume that can only be read', 'archive')

  await steps.createVolumes(nomad, ['orphan'], { PluginID: 'headless' })
  await steps.startPlugin(nomad, 'headless', { type: 'node' })
  await nomad.call('DELETE /v1/job/plugin-headless-controller')
  await steps.reach(nomad, 'plugin-headless-controller', 'complete')
  await steps.run(nomad, 'orphan')
  await outcome('a writer without a controller', 'orphan')
  await steps.run(nomad, 'orphan-reader', { ...READER, Source: 'orphan' })
  await outcome('a reader without a controller', 'orphan-reader')

  await steps.run(nomad, 'nowhere', { Source: 'later' }, (job) => (job.Datacenters = ['dc9']))
  await steps.reach(nomad, 'nowhere')
  await steps.noteJob(nomad, 'no node in its datacenter', 'nowhere')
  await steps.run(
    nomad,
    'apart',
    { ...MULTI, Source: 'later', count: 3 },
    (job) => (job.Constraints = [{ Operand: 'distinct_hosts' }]),
  )
  await outcome('distinct hosts', 'apart', 'running', 'running')

  await steps.run(nomad, 'picky', { Source: 'later', node: 'node-8' })
  await steps.reach(nomad, 'picky')
  await steps.run(nomad, 'picky', { Source: 'later', node: 'node-9' })
  await nomad.pause(6000)
  await nomad.call('DELETE /v1/job/picky')
  await nomad.pause(6000)
  await steps.noteJob(nomad, 'blocked evaluations are canceled by later ones', 'picky')
})
