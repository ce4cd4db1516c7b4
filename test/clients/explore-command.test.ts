// What only a real process can show: a kill, a signal, and what is printed.
import { existsSync, readFileSync } from 'node:fs'
import t, { type Test } from 'tap'
import { ending, runCommand, spawnCommand } from '../support/command.ts'
import { until } from '../support/until.ts'
import { scratch } from '../support/world.ts'

const PRELUDE = `set -e
  ask() { curl -fsS -H "X-Nomad-Token: $NOMAD_TOKEN" -X "$1" "$NOMAD_ADDR/v1/$2" \${3:+-d "$3"}; }
  cd "$NOMAD_CSI_MOCK_TRIAL_DIR"`
const WRITE = `ask PUT namespace/team '{"Name": "team"}'`

const commandLine = (flags: string[], script: string) => [
  'explore',
  ...flags,
  '--',
  'sh',
  '-c',
  `${PRELUDE}\n${script}`,
]

async function exploring(t: Test, script: string, flags: string[] = [], env = {}) {
  const file = scratch(t)('report.json')
  const ended = await runCommand(commandLine(['--report', file, ...flags], script), env)
  const text = existsSync(file) ? readFileSync(file, 'utf8') : '{}'
  return { ...ended, text, report: JSON.parse(text) }
}

function isRunning(pid: string): boolean {
  try {
    process.kill(Number(pid), 0)
    // Where nothing reaps orphans, one that was killed stays as a zombie.
    return !existsSync('/proc/self') || !/\) Z /.test(readFileSync(`/proc/${pid}/stat`, 'utf8'))
  } catch {
    return false
  }
}

t.test('a lock that only a trap removes is found by a kill, and by nothing else', async (t) => {
  const broken = await exploring(t, `mkdir lock; trap 'rmdir lock' EXIT; ${WRITE}`)
  t.has(broken, {
    code: 1,
    report: { trials: 4, findings: [{ id: 'kill:updateNamespace:team', kind: 'no recovery', also: [] }] },
  })
  t.equal(broken.report.findings.length, 1)
  t.match(
    broken.stdout,
    /4 trials planned[^]*It was killed\. Run again, it exited 1\. Run again, it exited 1\.\n +\| mkdir/,
  )
  t.match(broken.stdout, 'Replay: nomad-csi-mock explore --only kill:updateNamespace:team -- sh -c ')

  const sound = await exploring(t, `mkdir -p lock; trap 'rmdir lock' EXIT; ${WRITE}`)
  t.match(sound, { code: 0, stdout: /No findings in 4 trials/ })
})

t.test('a tool that notes a step before it takes it ends wrong after a kill', async (t) => {
  const steps = `${WRITE} && ask PUT namespace/other '{"Name": "other"}'`
  const broken = await exploring(t, `[ -e done ] && exit; touch done; ${steps} || { rm done; exit 1; }`, [
    '--jobs',
    '2',
  ])
  t.strictSame(
    broken.report.findings.map(({ id, kind, differences }: any) => [id, kind, differences]),
    [['kill:updateNamespace:team', 'wrong end', ['namespace "other" is missing']]],
  )
  t.equal((await exploring(t, `[ -e done ] && exit; ${steps} || exit 1; touch done`, ['--jobs', '2'])).code, 0)
})

t.test('a timeout and Ctrl-C end all of its processes, and remove its folders', async (t) => {
  const script = (file: string) =>
    `sleep 60 & a=$!; timeout 60 sleep 60 & echo "$PWD $$ $a $!" > ${file}.new; mv ${file}.new ${file}; wait`
  async function expectGone(file: string) {
    const [folder, ...pids] = readFileSync(file, 'utf8').trim().split(' ')
    await until('its processes to end', () => !pids.some(isRunning), 10)
    t.notOk(existsSync(folder))
  }
  const file = scratch(t)
  t.match(await exploring(t, script(file('timed')), ['--timeout', '1s']), {
    code: 2,
    stderr: /clean run did not end in time/,
  })
  await expectGone(file('timed'))

  const child = spawnCommand(commandLine([], script(file('stopped'))))
  const ended = ending(child)
  await until('the command to start', () => existsSync(file('stopped')))
  child.kill('SIGINT')
  t.equal((await ended).code, 130)
  await expectGone(file('stopped'))
})

t.test('no secret and no control character is shown, even by --only', async (t) => {
  const root = '00000000-0000-4000-8000-000000000001'
  const script = `ask PUT var/db '{"Items": {"password": "marker-secret"}}' || true
    printf 'token %s, marker-secret, \\033[2J\\033]0;title\\007 \\b\\n' "$NOMAD_TOKEN"`
  for (const flags of [[], ['--only', 'fail:putVariable:db']]) {
    const { code, stdout, stderr, text } = await exploring(t, script, ['--acl', '--root-token', root, ...flags])
    t.equal(code, 1)
    t.match(stdout, 'token [REDACTED], [REDACTED],')
    t.notMatch(stdout + stderr + text, new RegExp(`${root}|marker-secret|[\\x07\\x08\\x1b]`))
    if (flags.length > 0) t.match(stdout, /The journal:\n +500 PUT \/v1\/var\/db: No cluster leader/)
  }
})

t.test('a poll is one line of the journal, and an --accept that matches nothing is pointed out', async (t) => {
  const script = 'ask GET nodes; ask GET nodes; ask GET nodes'
  t.match((await exploring(t, script, ['--only', 'lockstep'])).stdout, '200 GET /v1/nodes (3 times)')
  t.match((await exploring(t, script, ['--accept', 'kill:*'])).stdout, '--accept kill:* matches no finding')
})

t.test('what cannot be judged exits 2, and a database file is left alone', async (t) => {
  const db = scratch(t)('world.db')
  t.match(await exploring(t, 'echo oops; exit 3'), { code: 2, stderr: /\| oops\n.*first clean run exited 3/ })
  t.match(await exploring(t, WRITE, ['--db', db]), { code: 2, stderr: /--db: is never used/ })
  t.match(await runCommand(['explore', '--', 'no-such-program']), { code: 2, stderr: /command not found/ })
  t.match(await runCommand(['explore']), { code: 2, stderr: /expected a command/ })
  t.match(await exploring(t, 'true', [], { NOMAD_CSI_MOCK_DB: db }), {
    code: 0,
    stdout: /sent no request to NOMAD_ADDR/,
  })
  t.notOk(existsSync(db))
})

t.test('the built library explores a function that blocks its own thread', async (t) => {
  const { explore } = await import(new URL('../../dist/index.js', import.meta.url).href)
  const { execFileSync } = await import('node:child_process')
  const tool = async (env: object) =>
    execFileSync('sh', ['-c', `${PRELUDE}\n${WRITE} || true`], {
      env: { PATH: process.env.PATH, ...env },
      stdio: 'ignore',
    })
  t.has(await explore({}, tool), { trials: 3, findings: [{ id: 'fail:updateNamespace:team', kind: 'false success' }] })
  await t.rejects(
    explore({}, () => Promise.reject(new Error('oops'))),
    /first clean run failed \(Error: oops\)/,
  )
})
