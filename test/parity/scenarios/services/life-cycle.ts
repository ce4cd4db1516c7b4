import { scenario } from '../../harness/scenario.ts'
import { callsOn, nodeId, noteOutcome, reach } from '../claims/_claims.ts'
import { createShared, NO_RETRIES, run, stop, type Parts } from '../room/_room.ts'
import { eventsIn, follow } from '../watch/_events.ts'
import { NETWORK, service, untilRegistered } from './_services.ts'

const onNode = (name: string) => ({ Constraints: [{ LTarget: '${node.unique.name}', Operand: '=', RTarget: name }] })

export default scenario({ nodes: 2 }, async (nomad) => {
  await createShared(nomad)
  const faulty = {
    undeclared: [service('a', 'http'), service('b', 'db'), service('c', 'admin')],
    addressed: [service('a', 'http', { Address: 'example' })],
    negative: [service('a', '-1')],
    inside: [service('a', 'db', { AddressMode: 'alloc' })],
  }
  for (const [id, Services] of Object.entries(faulty)) {
    await run(nomad, id, { group: { ...NO_RETRIES, ...NETWORK, Services } }, 'failed')
    await noteOutcome(nomad, `a group's service is ${id}`, id)
  }
  nomad.note('they claimed nothing, and registered nothing', [
    callsOn(nomad, 'shared'),
    await nomad.call('GET /v1/services'),
  ])

  async function note(title: string, id: string, count: number) {
    const registrations = await untilRegistered(nomad, id, count)
    nomad.note(title, registrations.map(({ ServiceName, Tags }) => `${ServiceName} ${Tags}`).sort())
  }
  const stream = await follow(nomad, 'the stream', 'topic=Service:web')
  const noteEvents = async (title: string) =>
    nomad.note(
      title,
      eventsIn(await stream.lines()).map(({ Type, Payload }) => `${Type} ${Payload.Service.Tags}`),
    )
  const app = (tag: string, version = '1', group = {}): Parts => ({
    group: { Services: [service('web', '', { Tags: [tag], CanaryTags: ['canary'] })], ...group },
    task: { Services: [service('worker', '', { Tags: [tag] })], Env: { version } },
  })
  await run(nomad, 'app', app('a'), 'running')
  await note('running', 'app', 2)
  nomad.note('its event', eventsIn(await stream.lines()))
  await run(nomad, 'app', app('b'), 'running')
  await nomad.pause(1000)
  await note('updated in place', 'app', 2)
  await noteEvents('which registers again')

  const Update = { MaxParallel: 1, Canary: 1, MinHealthyTime: 100_000_000 }
  await run(nomad, 'app', app('b', '2', { Update }), 'running', 'running')
  await note('with a canary', 'app', 4)
  const { ID } = await nomad.call('GET /v1/job/app/deployment')
  await nomad.until('promotion', () => nomad.call(`PUT /v1/deployment/promote/${ID}`, { DeploymentID: ID, All: true }))
  await reach(nomad, 'app', 'complete', 'running')
  await note('promoted', 'app', 2)
  await stream.lines()
  await stop(nomad, 'app')
  await note('stopped', 'app', 0)
  await noteEvents('which deregisters')
  stream.close()

  await run(nomad, 'purged', app('a'), 'running')
  await untilRegistered(nomad, 'purged', 2)
  await nomad.call('DELETE /v1/job/purged?purge=true')
  await nomad.until('a purge to deregister', async () => (await nomad.call('GET /v1/services')).length === 0)

  const Disconnect = { LostAfter: 3_600_000_000_000, Replace: false }
  await run(nomad, 'lost', { ...app('a'), job: onNode('node-2') }, 'running')
  await run(nomad, 'away', { ...app('a', '1', { Disconnect }), job: onNode('node-2') }, 'running')
  await untilRegistered(nomad, 'away', 2)
  await nomad.target.setNodeStatus('node-2', 'down')
  const node = `GET /v1/node/${await nodeId(nomad, 'node-2')}`
  await nomad.until('the node to be missed', async () => (await nomad.call(node)).Status !== 'ready', 60)
  await nomad.pause(2000)
  for (const id of ['lost', 'away']) {
    const [allocation] = await nomad.call(`GET /v1/job/${id}/allocations`)
    nomad.note(`its node is away`, [allocation.ClientStatus, (await nomad.call(`GET /v1/job/${id}/services`)).length])
    await nomad.step('its logs', `GET /v1/client/fs/logs/${allocation.ID}?task=sleep&type=stdout`)
  }
})
