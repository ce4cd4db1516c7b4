// What a test suite feels, in new processes. BENCH_BASE names a built checkout of another version to take turns with.
import { join } from 'node:path'
import { ROOT_TOKEN } from '../test/parity/harness/target.ts'
import { withCommand, type Running } from '../test/support/command.ts'
import { call } from '../test/support/http.ts'
import { claimJob } from '../test/support/jobs.ts'
import { everyMinute } from './clock.ts'
import { fill, inTurns, milliseconds } from './load.ts'
import { figure, table } from './report.ts'

const ROUNDS = 3

async function oneTest(running: Running) {
  const server = { ...running, token: ROOT_TOKEN }
  await fill(server, 0, 1)
  await call(server, 'PUT /v1/jobs', claimJob('web', 'v0'))
  await call(server, 'GET /v1/volume/csi/v0')
  await call(server, 'PUT /v1/volumes/snapshot', { Snapshots: [{ SourceVolumeID: 'v0', Name: 'nightly' }] })
  await call(server, 'DELETE /v1/job/web')
  await call(server, 'DELETE /v1/volume/csi/v0/delete')
  await call(server, 'POST /_mock/reset')
}

function hundredTests(main?: string) {
  const run = async (server: Running) => {
    for (let test = 0; test < 100; test++) await oneTest(server)
  }
  const flags = ['--acl', '--root-token', ROOT_TOKEN, '--log-level', 'error']
  return withCommand(flags, (server) => milliseconds(() => run(server)), main)
}

export async function suite() {
  const base = process.env.BENCH_BASE
  const builds = [undefined, ...(base ? [join(base, 'dist/cli/main.js')] : [])]
  const row = table('Work', 'This build', ...(base ? ['BENCH_BASE', 'Share of its time'] : []))
  async function report(work: string, measure: (main?: string) => Promise<number>) {
    const times = await inTurns(builds, ROUNDS, measure)
    row(
      work,
      ...times.map((ms) => figure(ms / 1000, ' s')),
      ...(base ? [figure((100 * times[0]) / times[1], '%')] : []),
    )
  }
  await report('A day of a minutely job that mounts a volume', (main) => everyMinute(1, main))
  await report('100 tests of create, run, read, snapshot, stop, delete and reset', hundredTests)
}
