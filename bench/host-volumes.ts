// How the costs of host volumes change as one node gets more of them.
import { startCommand, type Running } from '../test/support/command.ts'
import { hostVolumeBody } from '../test/support/host-volumes.ts'
import { call } from '../test/support/http.ts'
import { inTurns, wrk } from './load.ts'
import { atMost, figure, table } from './report.ts'

const SIZES = [1_000, 10_000]
const READ_IDS = 1_000

interface Filled extends Running {
  /** Spread evenly over its volumes. */
  ids: string[]
}

const WORKS = {
  'Read a random volume': (server: Filled) => wrk(server, '/', { script: ['host-volumes.lua', 'read', ...server.ids] }),
  async 'Create, until it is ready'(server: Filled, round: number) {
    await call(server, round === 0 ? 'PUT /_mock/checkpoints/full' : 'POST /_mock/checkpoints/full/restore')
    return wrk(server, '/', { connections: 8, script: ['host-volumes.lua', 'create', `round${round}`] })
  },
}

export async function hostVolumes() {
  const servers: Filled[] = await Promise.all(SIZES.map(async () => ({ ...(await startCommand()), ids: [] })))
  try {
    for (const [at, server] of servers.entries()) {
      for (let number = 0; number < SIZES[at]; number++) {
        const { Volume } = await call(server, 'PUT /v1/volume/host/create', hostVolumeBody(`v${number}`))
        if (number % (SIZES[at] / READ_IDS) === 0) server.ids.push(Volume.ID)
      }
    }
    const row = table('Host volumes', ...SIZES.map((size) => figure(size)), 'Growth', 'Goal')
    for (const [work, measure] of Object.entries(WORKS)) {
      const costs = (await inTurns(servers, 7, measure)).map((rate) => 1e6 / rate)
      const ratio = costs[1] / costs[0]
      row(work, ...costs.map((cost) => figure(cost, ' µs')), figure(ratio, '×'), atMost(ratio, 2, '×'))
    }
  } finally {
    for (const server of servers) await server.stop()
  }
}
