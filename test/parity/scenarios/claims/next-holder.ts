// Who gets a single-writer volume when its holder lets go.
import { scenario } from '../../harness/scenario.ts'
import * as steps from './_claims.ts'

export default scenario({ nodes: 2 }, async (nomad) => {
  const wanted = async (job: string): Promise<any[]> =>
    (await nomad.call(`GET /v1/job/${job}/allocations`)).filter(({ DesiredStatus }: any) => DesiredStatus === 'run')
  const holderIn = async (job: string) => (await wanted(job)).find(({ ClientStatus }) => ClientStatus === 'running')

  async function hold(volume: string, node = 'node-1', edit?: steps.Edit): Promise<void> {
    await steps.createVolumes(nomad, [volume])
    await steps.run(nomad, volume, { node }, edit)
    await steps.reach(nomad, volume, 'running')
  }
  async function block(volume: string, node = 'node-1'): Promise<void> {
    await steps.run(nomad, `${volume}-rival`, { Source: volume, node })
    await steps.reach(nomad, `${volume}-rival`)
  }
  async function handOver(title: string, volume: string, letGo: (holder: any) => Promise<unknown>): Promise<void> {
    const before = await holderIn(volume)
    await letGo(before)
    const { Name } = await nomad.until('the next holder', async () => {
      const { Allocations } = await nomad.call(`GET /v1/volume/csi/${volume}`)
      return Allocations.find(({ ID, ClientStatus }: any) => ID !== before.ID && ClientStatus === 'running')
    })
    nomad.note(title, Name)
  }
  const stop = ({ ID }: any) => nomad.call(`PUT /v1/allocation/${ID}/stop`)

  await hold('waited')
  await nomad.call('PUT /v1/job/waited/scale', { Target: { Group: 'app' }, Count: 2 })
  await steps.reach(nomad, 'waited', 'pending', 'running')
  // By then its tries are half a minute apart.
  await nomad.pause(36_000)
  await handOver('the replacement, before one that has waited long', 'waited', stop)

  await hold('stopped')
  await block('stopped')
  await handOver('a blocked job, before the replacement', 'stopped', stop)

  await hold('moved')
  await block('moved')
  await handOver('but not before one on another node', 'moved', () => steps.run(nomad, 'moved', { node: 'node-2' }))

  const node = await steps.nodeId(nomad, 'node-2')
  const mark = (Eligibility: string) => nomad.call(`PUT /v1/node/${node}/eligibility`, { Eligibility })
  for (const type of ['service', 'system']) {
    await hold(type, 'node-2', steps.ofType(type))
    await block(type, 'node-2')
    await handOver(`a blocked job, before a ${type} job, once their node is eligible again`, type, async (holder) => {
      await mark('ineligible')
      await stop(holder)
      await steps.untilHeldBy(nomad, type, 0)
      await nomad.pause(2000)
      await mark('eligible')
    })
  }

  await hold('none', 'node-1', steps.ofType('system'))
  await block('none')
  await handOver('a system job whose count becomes 0', 'none', () =>
    steps.run(nomad, 'none', { count: 0 }, steps.ofType('system')),
  )
})
