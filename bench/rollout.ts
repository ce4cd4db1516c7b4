import { withCommand } from '../test/support/command.ts'
import { call } from '../test/support/http.ts'
import { claimJob } from '../test/support/jobs.ts'
import { capability, volumeBody } from '../test/support/volumes.ts'
import { medianOf, milliseconds } from './load.ts'

const AccessMode = 'multi-node-multi-writer'

/** The time that it takes to replace so many allocations of one volume, one at a time. */
export function rollingUpdate(count: number) {
  const { Job } = claimJob('wide', 'v0', { count, AccessMode })
  Job.TaskGroups[0].Update = { MaxParallel: 1 }
  const volume = volumeBody('v0', { RequestedCapabilities: [capability(AccessMode)] })
  return medianOf(count > 1000 ? 1 : 3, () =>
    withCommand(['--nodes', '10'], async (server) => {
      await call(server, 'PUT /v1/volume/csi/v0/create', volume)
      await call(server, 'PUT /v1/jobs', { Job })
      const time = await milliseconds(() => call(server, 'PUT /v1/jobs', { Job: { ...Job, Meta: { release: '2' } } }))
      const { JobVersion, Status } = await call(server, 'GET /v1/job/wide/deployment')
      if (JobVersion !== 1 || Status !== 'successful') throw new Error(`version ${JobVersion} is ${Status}`)
      return time
    }),
  )
}
