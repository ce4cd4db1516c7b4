// Tests retry logic against failures that a real cluster cannot be made to have. Run: node examples/retry.test.js
import { startMock } from 'nomad-csi-mock'
import t from 'tap'

/** The code under test: creates a volume, and tries up to three times. */
async function provision(address, id) {
  const capability = { AccessMode: 'single-node-writer', AttachmentMode: 'file-system' }
  const body = JSON.stringify({ Volumes: [{ ID: id, Name: id, PluginID: 'sim', RequestedCapabilities: [capability] }] })
  for (let attempt = 1; ; attempt++) {
    try {
      const response = await fetch(`${address}/v1/volume/csi/${id}/create`, { method: 'PUT', body })
      if (!response.ok) throw new Error(await response.text())
      return (await response.json()).Volumes[0]
    } catch (error) {
      if (attempt === 3) throw error
    }
  }
}

const nomad = await startMock()
t.teardown(() => nomad.close())
t.beforeEach(() => nomad.reset())

async function pluginAnswers() {
  return (await nomad.journal.list()).flatMap(({ calls }) => calls.map(({ code }) => code))
}

t.test('outlasts a short outage of the plugin', async (t) => {
  await nomad.faults.add({ rpc: 'CreateVolume', code: 'UNAVAILABLE', times: 2 })
  t.has(await provision(nomad.address, 'db'), { ExternalID: 'vol-db' })
  t.same(await pluginAnswers(), ['UNAVAILABLE', 'UNAVAILABLE', 'OK'])
})

t.test('gives up on a long one', async (t) => {
  await nomad.faults.add({ rpc: 'CreateVolume', code: 'UNAVAILABLE', message: 'backend is down' })
  await t.rejects(provision(nomad.address, 'db'), /code = Unavailable desc = backend is down/)
})

t.test('makes no second volume when the reply is lost', async (t) => {
  await nomad.faults.add({ path: '/v1/volume/csi/*/create', drop: 'after', times: 1 })
  t.has(await provision(nomad.address, 'db'), { ExternalID: 'vol-db' })
  t.same(await pluginAnswers(), ['OK'])
})
