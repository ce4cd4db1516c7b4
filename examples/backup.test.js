// Tests a backup tool: it dispatches a job that flushes a volume, waits for it, takes a snapshot, and restores that.
// Run: node examples/backup.test.js
import assert from 'node:assert/strict'
import { after, beforeEach, test } from 'node:test'
import { startMock } from 'nomad-csi-mock'

const MODES = { AccessMode: 'single-node-writer', AttachmentMode: 'file-system' }

const FLUSH_JOB = {
  ID: 'flush',
  Type: 'batch',
  ParameterizedJob: { MetaRequired: ['label'] },
  TaskGroups: [
    {
      Name: 'flush',
      RestartPolicy: { Attempts: 0 },
      ReschedulePolicy: { Attempts: 0 },
      Volumes: { data: { Type: 'csi', Source: 'db', ...MODES } },
      Tasks: [{ Name: 'flush', Driver: 'docker', VolumeMounts: [{ Volume: 'data', Destination: '/data' }] }],
    },
  ],
}

/** The code under test. */
function backupTool(address) {
  async function request(method, path, body) {
    const response = await fetch(`${address}/v1/${path}`, { method, body: JSON.stringify(body) })
    if (!response.ok) throw new Error(await response.text())
    return { index: response.headers.get('x-nomad-index'), body: await response.json() }
  }

  async function outcomeOf(jobId) {
    for (let index = 0; ;) {
      const read = await request('GET', `job/${jobId}/allocations?index=${index}`)
      const status = read.body[0]?.ClientStatus
      if (status === 'complete' || status === 'failed') return status
      index = read.index
    }
  }

  return {
    async backUp(label) {
      await request('PUT', 'jobs', { Job: FLUSH_JOB })
      const dispatched = await request('PUT', 'job/flush/dispatch', { Meta: { label } })
      if ((await outcomeOf(dispatched.body.DispatchedJobID)) === 'failed') throw new Error('the flush failed')
      const taken = await request('PUT', 'volumes/snapshot', { Snapshots: [{ SourceVolumeID: 'db', Name: label }] })
      return taken.body.Snapshots[0].ID
    },

    async restore(SnapshotID, id) {
      const volume = { ID: id, Name: id, PluginID: 'sim', SnapshotID, RequestedCapabilities: [MODES] }
      await request('PUT', `volume/csi/${id}/create`, { Volumes: [volume] })
    },
  }
}

const nomad = await startMock({ scenario: { volumes: [{ id: 'db' }] } })
const tool = backupTool(nomad.address)
beforeEach(() => nomad.reset())
after(() => nomad.close())

test('a backup finishes, and is restored', async () => {
  await nomad.exits.add({ job: 'flush', after: '50ms' })
  const snapshot = await tool.backUp('nightly')
  assert.deepEqual(await nomad.claims.list(), [])

  await tool.restore(snapshot, 'db-restored')
  const created = await nomad.calls.list({ rpc: 'CreateVolume' })
  assert.equal(created.at(-1).request.source.snapshotId, snapshot)
})

test('no snapshot is taken when the flush fails', async () => {
  await nomad.exits.add({ job: 'flush', code: 1 })
  await assert.rejects(tool.backUp('nightly'), /the flush failed/)
  assert.deepEqual(await nomad.calls.list({ rpc: 'CreateSnapshot' }), [])
})
