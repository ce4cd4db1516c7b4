// A node can hold more than it has room for, since a replacement may use the room of what is still stopping.
import { scenario } from '../../harness/scenario.ts'
import { MACHINE_FACTS } from '../claims/_claims.ts'
import { SECOND } from '../jobs/_jobs.ts'
import { createShared, jobOf, plan, run, SMALL, type Parts } from './_room.ts'

const ports = (count: number) => ({
  Networks: [{ DynamicPorts: Array.from({ length: count }, (_, at) => ({ Label: `p${at}`, HostNetwork: 'private' })) }],
})

export default scenario({ nodes: 2, setups: { 'node-1': SMALL, 'node-2': SMALL } }, async (nomad) => {
  await createShared(nomad)
  const system = { job: { Type: 'system', Constraints: [] }, group: { Update: null } }
  await nomad.step('a system job that fits on neither node', 'PUT /v1/job/planned/plan', {
    body: jobOf('planned', { ...system, resources: { MemoryMB: 1900 } }),
    ...MACHINE_FACTS,
    pick: ({ FailedTGAllocs }) => FailedTGAllocs,
  })
  await plan(nomad, 'more dynamic ports than there are', { group: ports(12_002) })

  const big = (release: string, group = {}): Parts => ({
    resources: { MemoryMB: 1000 },
    task: { Env: { release } },
    group: { ShutdownDelay: 3600 * SECOND, ...group },
  })
  await run(nomad, 'big', big('1'), 'running')
  await run(nomad, 'big', big('2'), 'running', 'pending')
  await plan(nomad, 'an update in place needs room too', big('2', { ShutdownDelay: SECOND }), 'big')
})
