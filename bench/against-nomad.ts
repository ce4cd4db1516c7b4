// The same work on real Nomad and on the emulator with its default flags.
import { readFileSync } from 'node:fs'
import { buffer } from 'node:stream/consumers'
import { startCluster } from '../test/reference/cluster.ts'
import { startCommand } from '../test/support/command.ts'
import { call, open, type Endpoint } from '../test/support/http.ts'
import { volumeBody } from '../test/support/volumes.ts'
import { createRate, fill, inTurns, milliseconds, residentMegabytes, VOLUME_LIST, wrk } from './load.ts'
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

async function firstVolumeSeconds(start: () => Promise<Started>) {
  const { server, seconds } = await startAndCreate(start)
  await server.stop()
  return seconds
}

async function listAfterWrite(server: Started) {
  await call(server, 'PUT /v1/volume/csi/v500', volumeBody('v500'))
  return milliseconds(async () => buffer(await open(server, `GET ${VOLUME_LIST}`)))
}

export async function againstNomad() {
  const row = table('Work', 'Nomad', 'Emulator', 'Better by', 'Goal')
  function report(work: string, unit: string, [nomad, emulator]: number[], goal?: number) {
    const ratio = unit === '/s' ? emulator / nomad : nomad / emulator
    row(work, figure(nomad, unit), figure(emulator, unit), figure(ratio, '×'), goal ? atLeast(ratio, goal, '×') : '')
  }

  const starts = await inTurns<() => Promise<Started>>([startNomad, startCommand], 5, firstVolumeSeconds)
  report('From process start to the first volume created', ' s', starts, 30)

  const servers = [(await startAndCreate(startNomad)).server, (await startAndCreate(startCommand)).server]
  try {
    report(
      'Resident memory once ready',
      ' MB',
      servers.map(({ pid }) => residentMegabytes(pid)),
      1.25,
    )
    for (const server of servers) await fill(server, 1, 1000)
    const reads = await inTurns(servers, 15, (server) => wrk(server, '/v1/volume/csi/v500'))
    report('Read one volume, 16 connections', '/s', reads, 1.25)
    report(
      'List 1,000 volumes, 16 connections',
      '/s',
      await inTurns(servers, 5, (server) => wrk(server, VOLUME_LIST)),
      10,
    )
    report('List 1,000 volumes right after a write', ' ms', await inTurns(servers, 201, listAfterWrite))
    report('Create, 8 clients', '/s', await inTurns(servers, 5, createRate), 3)
  } finally {
    for (const server of servers) await server.stop()
  }
}
