// How costs change as the store grows. No whole reply here can come from the cache.
import { startCommand, type Running } from '../test/support/command.ts'
import { call } from '../test/support/http.ts'
import { createRate, fill, inTurns, residentMegabytes, VOLUME_LIST, wrk } from './load.ts'
import { atMost, figure, table } from './report.ts'

const SIZES = [1_000, 10_000, 100_000]

interface Sized extends Running {
  size: number
}

const randomly = (path: string, share: number) => (server: Sized) =>
  wrk(server, path, { script: ['uncached.lua', server.size * share] })

const WORKS = {
  'Read a random volume': randomly('/v1/volume/csi/vNUMBER?stale', 1),
  'Read a random page of 100': randomly(`${VOLUME_LIST}&per_page=100&next_token=default.vNUMBER`, 0.9),
  async Create(server: Sized, round: number) {
    await call(server, round === 0 ? 'PUT /_mock/checkpoints/full' : 'POST /_mock/checkpoints/full/restore')
    return createRate(server, round)
  },
}

export async function growth() {
  const servers: Sized[] = await Promise.all(SIZES.map(async (size) => ({ ...(await startCommand()), size })))
  try {
    for (const server of servers) await fill(server, 0, server.size)
    const row = table('Volumes', ...SIZES.map((size) => figure(size)), 'Growth', 'Goal')
    const memory = servers.map(({ pid }) => residentMegabytes(pid))
    const perVolume = ((memory[2] - memory[1]) * 1024) / (SIZES[2] - SIZES[1])
    row('Resident memory', ...memory.map((size) => figure(size, ' MB')), figure(perVolume, ' KB a volume'), 'linear')

    for (const [work, measure] of Object.entries(WORKS)) {
      const costs = (await inTurns(servers, 7, measure)).map((rate) => 1e6 / rate)
      const ratio = Math.max(...costs) / costs[0]
      row(work, ...costs.map((cost) => figure(cost, ' µs')), figure(ratio, '×'), atMost(ratio, 2, '×'))
    }
  } finally {
    for (const server of servers) await server.stop()
  }
}
