// An allocation whose replacement finds no node runs on, and so keeps its node from the job's other groups.
import { scenario } from '../../harness/scenario.ts'
import { releaseOf, storyOf } from '../deployments/_deployments.ts'

export default scenario({}, async (nomad) => {
  const job = { Constraints: [{ Operand: 'distinct_hosts', RTarget: 'true' }] }
  await storyOf(nomad, 'web').run('one group on the only node', { job })

  const { Job } = releaseOf('web', { job, volume: 'missing' })
  Job.TaskGroups.push({ ...releaseOf('web').Job.TaskGroups[0], Name: 'h' })
  await nomad.step('an update that cannot be placed, and a second group', 'PUT /v1/job/web/plan', {
    body: { Job },
    pick: ({ FailedTGAllocs }) => [FailedTGAllocs.g.ConstraintFiltered, FailedTGAllocs.h?.ConstraintFiltered ?? null],
  })
})
