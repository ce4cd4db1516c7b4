// How costs change as the store grows. No read here can come from the reply cache.
import { withCommand } from '../test/support/command.ts'
import { call } from '../test/support/http.ts'
import { fill, medianOf, rate, residentMegabytes, VOLUME_LIST, wrk } from './load.ts'
import { atMost, figure, table } from './report.ts'

const SIZES = [1_000, 10_000, 100_000]

function measure(size: number) {
  return withCommand([], async (server) => {
    await fill(server, 0, size)
    const memory = residentMegabytes(server.pid)
    const read = await rate(server, '/v1/volume/csi/vNUMBER?stale', { script: ['uncached.lua', size] })
    const page = await rate(server, `${VOLUME_LIST}&per_page=100&next_token=default.vNUMBER`, {
      script: ['uncached.lua', size * 0.9],
    })
    await call(server, 'PUT /_mock/checkpoints/full')
    const create = await medianOf(5, async () => {
      await call(server, 'POST /_mock/checkpoints/full/restore')
      return wrk(server, '/', { connections: 8, seconds: 1, script: ['create.lua', 'new'] })
    })
    return { memory, read: 1e6 / read, page: 1e6 / page, create: 1e6 / create }
  })
}

export async function growth() {
  const results = []
  for (const size of SIZES) results.push(await measure(size))
  const row = table('Cost at a size of', ...SIZES.map((size) => figure(size)), 'Growth', 'Goal')
  const works = { create: 'Create', read: 'Read a random volume', page: 'A random page of 100' } as const
  for (const key of ['create', 'read', 'page'] as const) {
    const costs = results.map((result) => result[key])
    const ratio = Math.max(...costs) / costs[0]
    row(works[key], ...costs.map((cost) => figure(cost, ' µs')), figure(ratio, '×'), atMost(ratio, 2, '×'))
  }
  const [, middle, largest] = results.map(({ memory }) => memory)
  const perVolume = ((largest - middle) * 1024) / (SIZES[2] - SIZES[1])
  row(
    'Resident memory',
    ...results.map(({ memory }) => figure(memory, ' MB')),
    figure(perVolume, ' KB a volume'),
    'linear',
  )
}
