// The header of each read that a watcher blocks on, against the indexes in its body, through the life of one job.
// Nothing else happens meanwhile, so here even a list's header has one right place.
import { scenario } from '../../harness/scenario.ts'
import * as steps from '../claims/_claims.ts'

const READS = [
  ...['volumes?type=csi', 'volume/csi/db', 'volume/csi/idle'],
  ...['jobs', 'job/db', 'job/db/summary', 'job/db/versions', 'job/db/allocations', 'job/db/evaluations'],
  ...['allocations', 'allocation/ALLOCATION', 'node/NODE/allocations'],
  ...['evaluations', 'evaluation/EVALUATION', 'evaluation/EVALUATION/allocations'],
]

const highest = (text: string, field: string) =>
  Math.max(0, ...Array.from(text.matchAll(new RegExp(`"${field}":(\\d+)`, 'g')), ([, index]) => Number(index)))

export default scenario({}, async (nomad) => {
  await nomad.until('a stable plugin', async () => (await nomad.call('GET /v1/job/plugin-sim-monolith')).Stable)
  await steps.createVolumes(nomad, ['db', 'idle'])
  await steps.run(nomad, 'db')
  const [{ ID, EvalID, NodeID }] = await steps.reach(nomad, 'db', 'running')

  async function noteReads(stage: string) {
    await nomad.pause(3000)
    for (const read of READS) {
      const path = read.replace('ALLOCATION', ID).replace('EVALUATION', EvalID).replace('NODE', NodeID)
      const { status, headers, text } = await nomad.send(`GET /v1/${path}`)
      nomad.note(`${stage}: ${read}`, {
        ID: read,
        Status: status,
        HeaderIndex: Number(headers['x-nomad-index']),
        CreateIndex: highest(text, 'CreateIndex'),
        ModifyIndex: highest(text, 'ModifyIndex'),
      })
    }
  }

  await noteReads('running')
  await steps.createVolumes(nomad, ['idle'])
  await noteReads('another volume is written')
  await steps.run(nomad, 'db')
  await noteReads('the same job again')
  await nomad.call('DELETE /v1/job/db')
  await steps.reach(nomad, 'db', 'complete')
  await steps.untilHeldBy(nomad, 'db', 0)
  await noteReads('stopped')
  await nomad.call('DELETE /v1/job/db?purge=true')
  await noteReads('purged')
})
