import t from 'tap'
import { startMock } from '../../src/index.ts'
import { runCommand } from '../support/command.ts'
import { claimJob } from '../support/jobs.ts'
import { volumeBody } from '../support/volumes.ts'

/** Runs a tool that sends these requests, and exits with `status`. */
function runTool(flags: string[], requests: [path: string, body: object][], status = 0) {
  const tool = `
    for (const [path, body] of ${JSON.stringify(requests)}) {
      const headers = { 'X-Nomad-Token': process.env.NOMAD_TOKEN ?? '' }
      await fetch(process.env.NOMAD_ADDR + path, { method: 'PUT', headers, body: JSON.stringify(body) })
    }
    process.exit(${status})`
  return runCommand([...flags, '--log-level', 'silent', '--', process.execPath, '--input-type=module', '-e', tool])
}

const FLAGS = ['--fail-on-problems', '--acl', '--lag', '1m']
const job: [string, object] = ['/v1/jobs', claimJob('web', 'db')]

t.test('a command that succeeds and leaves a job blocked fails, once the world has settled', async (t) => {
  t.same(await runTool(FLAGS, [job]), {
    code: 1,
    stdout: '',
    stderr:
      'nomad-csi-mock: the command succeeded, but the world has 1 problem\n\nblocked job: web\n  missing CSI Volume db.\n' +
      '  Create or register the volume "db" in the namespace "default".\n',
  })
})

t.test("otherwise the status is the command's", async (t) => {
  t.has(await runTool(FLAGS, [job, ['/v1/volume/csi/db/create', volumeBody('db')]]), { code: 0, stderr: '' })
  t.has(await runTool(FLAGS, [job], 7), { code: 7, stderr: '' })
  t.has(await runTool([], [job]), { code: 0, stderr: '' })
  t.match(await runCommand(['--fail-on-problems', '--port', '0']), { code: 1, stderr: 'needs a command after --' })
})

t.test("the library's close rejects for a problem in any region, and stops the emulator all the same", async (t) => {
  await t.resolves((await startMock({ failOnProblems: true })).close())
  const nomad = await startMock({ failOnProblems: true, mtls: true })
  await (await nomad.regions.add('east')).request('PUT', '/v1/jobs', claimJob('w\u001beb', 'db'))
  await t.rejects(nomad.close(), /^the world has 1 problem\n\nblocked job: w eb \(region east\)/)
  await t.rejects(nomad.health(), { code: 'ECONNREFUSED' })
})
