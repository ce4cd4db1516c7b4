// A mixed load for ten minutes, under lag and with no reset: memory should stay flat.
import { ROOT_TOKEN } from '../test/parity/harness/target.ts'
import { withCommand } from '../test/support/command.ts'
import { call, open, send, type Endpoint } from '../test/support/http.ts'
import { claimJob } from '../test/support/jobs.ts'
import { volumeBody } from '../test/support/volumes.ts'
import { fill, residentMegabytes, VOLUME_LIST } from './load.ts'
import { figure, table } from './report.ts'

const MINUTES = 10
const CLIENTS = 8

/** Follows a read, as a client does, until its body is as wanted. */
async function follow(server: Endpoint, path: string, isDone: (body: any) => boolean) {
  for (let index = '0'; ;) {
    const { json, headers } = await send(server, `GET ${path}?index=${index}&wait=1s`)
    if (isDone(json)) return
    index = String(headers['x-nomad-index'])
  }
}

async function deploy(server: Endpoint, id: string, version: number) {
  const { Job } = claimJob(id, id)
  Job.TaskGroups[0].Update = { MaxParallel: 1, MinHealthyTime: 5_000_000 }
  Job.TaskGroups[0].Tasks[0].Env = { VERSION: String(version) }
  await call(server, 'PUT /v1/jobs', { Job })
  await follow(server, `/v1/job/${id}/deployment`, (now) => now?.JobVersion === version && now.Status === 'successful')
}

/** One volume's whole life, with a watcher, a stream, a token, a refusal and two deployments on the way. */
async function cycle(server: Endpoint, id: string) {
  const path = `/v1/volume/csi/${id}`
  const stream = (await open(server, `GET /v1/event/stream?topic=CSIVolume:${id}`)).resume()
  const { Index } = await call(server, `PUT ${path}/create`, volumeBody(id, { Secrets: { key: id } }))
  const watching = call(server, `GET ${path}?index=${Index}&wait=1s`)
  const { accessor, secret } = await call(server, 'POST /_mock/tokens', { preset: 'csi-attacher' })
  const attacher = { ...server, token: secret }
  const { allocation } = await call(attacher, 'POST /_mock/claims', { volume: id, mode: 'write' })
  await send(attacher, `DELETE ${path}`)
  await call(attacher, `DELETE /_mock/claims/${allocation}`)
  for (const version of [0, 1]) await deploy(server, id, version)
  await call(server, `GET ${VOLUME_LIST}&per_page=100&filter=${encodeURIComponent(`Name != "${id}"`)}`)
  await call(server, 'PUT /v1/volumes/snapshot', { Snapshots: [{ SourceVolumeID: id, Name: id }] })
  await call(server, `DELETE /v1/volumes/snapshot?plugin_id=sim&snapshot_id=snap-${id}`)
  await call(server, `DELETE /v1/job/${id}?purge=true`)
  await call(server, `DELETE /v1/acl/token/${accessor}`)
  await watching
  await follow(server, path, ({ AccessMode }) => AccessMode === '')
  await call(server, `DELETE ${path}/delete`)
  stream.destroy()
}

export function soak() {
  return withCommand(
    ['--acl', '--root-token', ROOT_TOKEN, '--nodes', '3', '--lag', '2ms', '--log-level', 'warn'],
    async ({ address, pid }) => {
      const server = { address, token: ROOT_TOKEN }
      await fill(server, 0, 1000)
      const row = table('Minute', 'Volume lives so far', 'Resident memory')
      let lives = 0
      for (let minute = 1; minute <= MINUTES; minute++) {
        const end = Date.now() + 60_000
        const client = async () => {
          while (Date.now() < end) {
            await cycle(server, `soak-${++lives}`)
            // As on Nomad, ended jobs and evaluations stay until they are collected.
            if (lives % 100 === 0) await call(server, 'PUT /v1/system/gc')
          }
        }
        await Promise.all(Array.from({ length: CLIENTS }, client))
        row(String(minute), figure(lives), figure(residentMegabytes(pid), ' MB'))
      }
    },
  )
}
