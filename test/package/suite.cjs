// The backup tool's tests, which each runner takes up with its own functions and its own fake timers.
const assert = require('node:assert/strict')
const { backupTool } = require('./backup-tool.cjs')

const NOW = Date.UTC(2001, 0, 1)
const OPTIONS = {
  acl: true,
  tls: true,
  mtls: true,
  scenario: { plugins: [{ id: 'disks', profile: 'strict' }], volumes: [{ id: 'db', plugin: 'disks' }] },
}
const TIMEOUT = { rpc: 'CreateVolume', code: 'DEADLINE_EXCEEDED', takesEffect: true }

exports.suite = function suite({ startMock, test, fakeTimers, realTimers }) {
  for (const when of ['before', 'after']) {
    const testWithMock = (name, run) =>
      test(`${name}, with timers faked ${when} the start`, async () => {
        if (when === 'before') fakeTimers(NOW)
        const nomad = await startMock(OPTIONS)
        if (when === 'after') fakeTimers(NOW)
        try {
          await run(nomad, backupTool(nomad.env))
          assert.equal((await nomad.leaks()).length, 0)
        } finally {
          await nomad.close()
          realTimers()
        }
      })

    testWithMock('a snapshot is named for the day, and has a retention', async (nomad, tool) => {
      await tool.backUp('db')
      const [{ request, time }] = await nomad.calls.list({ rpc: 'CreateSnapshot' })
      assert.equal(request.name, 'db-2001-01-01')
      assert.equal(request.parameters.retention, '7d')
      assert.notEqual(time.slice(0, 4), '2001')
    })

    testWithMock('a second try takes up the disk that a timeout leaked', async (nomad, tool) => {
      const snapshot = await tool.backUp('db')
      await nomad.faults.add({ ...TIMEOUT, times: 2 })
      await assert.rejects(tool.verify(snapshot, 1), /DeadlineExceeded/)
      assert.equal((await nomad.leaks()).length, 1)
      await tool.verify(snapshot)
    })

    testWithMock('delays and waits end in real time', async (nomad, tool) => {
      await nomad.faults.add({ rpc: 'CreateSnapshot', delayMs: 20 })
      await tool.backUp('db')
      assert.equal((await tool.watch('20ms')).length, 1)
    })
  }
}
