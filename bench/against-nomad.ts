// The same work on real Nomad and on the emulator with its default flags.
import { readFileSync } from 'node:fs'
import { buffer } from 'node:stream/consumers'
import { startCluster } from '../test/reference/cluster.ts'
import { startCommand } from '../test/support/command.ts'
import { call, open, type Endpoint } from '../test/support/http.ts'
import { volumeBody } from '../test/support/volumes.ts'
import { createRate, fill, medianOf, milliseconds, rate, residentMegabytes, VOLUME_LIST } from './load.ts'
import { atLeast, figure, table } from './report.ts'

interface Started extends Endpoint {
  pid: number
  stop(): Promise<unknown>
}

async function startNomad(): Promise<Started> {
  const { address, close } = await startCluster()
  const children = readFileSync(`/proc/self/task/${process.pid}/children`, 'utf8').trim().split(' ')
  const pid = children.find((child) => readFileSync(`/proc/${child}/comm`, 'utf8').trim() === 'nomad')
  return { address, pid: Number(pid), stop: close }
}

async function startAndCreate(start: () => Promise<Started>) {
  const began = performance.now()
  const server = await start()
  await call(server, 'PUT /v1/volume/csi/v0/create', volumeBody('v0'))
  return { server, seconds: (performance.now() - began) / 1000 }
}

async function measure(start: () => Promise<Started>, starts: number) {
  const firstVolume = await medianOf(starts, async () => {
    const { server, seconds } = await startAndCreate(start)
    await server.stop()
    return seconds
  })
  const { server } = await startAndCreate(start)
  try {
    const memory = residentMegabytes(server.pid)
    await fill(server, 1, 1000)
    const read = await rate(server, '/v1/volume/csi/v500')
    const list = await rate(server, VOLUME_LIST)
    const listAfterWrite = await medianOf(101, async () => {
      await call(server, 'PUT /v1/volume/csi/v500', volumeBody('v500'))
      return milliseconds(async () => buffer(await open(server, `GET ${VOLUME_LIST}`)))
    })
    return { firstVolume, memory, read, list, listAfterWrite, create: await createRate(server) }
  } finally {
    await server.stop()
  }
}

const ROWS = [
  { key: 'firstVolume', work: 'From process start to the first volume created', unit: ' s', goal: 30 },
  { key: 'create', work: 'Create, 8 clients', unit: '/s', goal: 3 },
  { key: 'read', work: 'Read one volume, 16 connections', unit: '/s', goal: 1.25 },
  { key: 'list', work: 'List 1,000 volumes, 16 connections', unit: '/s', goal: 10 },
  { key: 'listAfterWrite', work: 'List 1,000 volumes right after a write', unit: ' ms', goal: undefined },
  { key: 'memory', work: 'Resident memory once ready', unit: ' MB', goal: 1.25 },
] as const

export async function againstNomad() {
  const nomad = await measure(startNomad, 3)
  const emulator = await measure(startCommand, 9)
  const row = table('Work', 'Nomad', 'Emulator', 'Better by', 'Goal')
  for (const { key, work, unit, goal } of ROWS) {
    const ratio = unit === '/s' ? emulator[key] / nomad[key] : nomad[key] / emulator[key]
    row(
      work,
      figure(nomad[key], unit),
      figure(emulator[key], unit),
      figure(ratio, '×'),
      goal ? atLeast(ratio, goal, '×') : '',
    )
  }
}
