// The program under test: a small backup tool, which reads the same variables as Nomad's CLI.
const { readFileSync } = require('node:fs')
const { text } = require('node:stream/consumers')

const CAPABILITY = { AccessMode: 'single-node-writer', AttachmentMode: 'file-system' }

exports.backupTool = function backupTool(env) {
  const { request } = require(env.NOMAD_ADDR.startsWith('https:') ? 'node:https' : 'node:http')
  const read = (file) => (file ? readFileSync(file) : undefined)
  const tls = { ca: read(env.NOMAD_CACERT), cert: read(env.NOMAD_CLIENT_CERT), key: read(env.NOMAD_CLIENT_KEY) }

  async function call(method, path, body) {
    const options = { ...tls, method, agent: false, headers: { 'X-Nomad-Token': env.NOMAD_TOKEN } }
    const response = await new Promise((resolve, reject) => {
      request(`${env.NOMAD_ADDR}/v1/${path}`, options, resolve).on('error', reject).end(JSON.stringify(body))
    })
    const reply = await text(response)
    if (response.statusCode !== 200) throw new Error(reply)
    return reply && JSON.parse(reply)
  }

  return {
    /** Snapshots a volume, and gives the snapshot's ID. */
    async backUp(volume) {
      const day = new Date().toISOString().slice(0, 10)
      const snapshot = { SourceVolumeID: volume, Name: `${volume}-${day}`, Parameters: { retention: '7d' } }
      return (await call('PUT', 'volumes/snapshot', { Snapshots: [snapshot] })).Snapshots[0].ID
    },

    /** Restores a snapshot into a scratch volume, and deletes that. It tries again under the same name. */
    async verify(snapshot, attempts = 2) {
      const volume = { ID: 'scratch', Name: 'scratch', PluginID: 'disks', SnapshotID: snapshot }
      try {
        await call('PUT', 'volume/csi/scratch/create', {
          Volumes: [{ ...volume, RequestedCapabilities: [CAPABILITY] }],
        })
      } catch (error) {
        if (attempts === 1) throw error
        return this.verify(snapshot, attempts - 1)
      }
      await call('DELETE', 'volume/csi/scratch/delete')
    },

    /** Resolves when a volume changes, or after `wait`. */
    watch: (wait) => call('GET', `volumes?type=csi&index=999999&wait=${wait}`),
  }
}
