// Two groups of one job on a volume that takes a single writer, which the same plan places.
import { hostJob } from '../../../support/host-volumes.ts'
import { scenario } from '../../harness/scenario.ts'
import { create, untilReported } from './_host-volumes.ts'

export default scenario({}, async (nomad) => {
  for (const [id, ReadOnly] of Object.entries({ reader: true, writer: false })) {
    await create(nomad, id)
    await untilReported(nomad)
    const [first] = hostJob(id, id, { AccessMode: 'single-node-single-writer', ReadOnly }).Job.TaskGroups
    const { Job } = hostJob(id, id, { AccessMode: 'single-node-single-writer' })
    Job.TaskGroups.unshift({ ...first, Name: 'first' })
    const { FailedTGAllocs } = await nomad.call(`PUT /v1/job/${id}/plan`, { Job })
    nomad.note(`groups that find no node beside a ${id}`, Object.keys(FailedTGAllocs ?? {}).length)
  }
})
