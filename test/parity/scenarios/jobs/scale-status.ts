import { scenario } from '../../harness/scenario.ts'
import { releaseOf, storyOf } from '../deployments/_deployments.ts'

export default scenario({}, async (nomad) => {
  const { read, settle } = storyOf(nomad, 'web')
  async function note(title: string): Promise<void> {
    await settle()
    nomad.note(title, (await read('/scale')).TaskGroups)
  }

  for (const release of [1, 2]) {
    await nomad.call(
      'PUT /v1/jobs',
      releaseOf('web', { release, update: { Canary: 1 }, group: { Scaling: { Max: 3 } } }),
    )
    await note(release === 1 ? 'the first version' : 'beside a canary')
  }
  const { ID } = await read('/deployment')
  await nomad.call(`PUT /v1/deployment/promote/${ID}`, { DeploymentID: ID, All: true })
  await note('once it is promoted')

  for (const query of ['type=horiz', 'job=web&type=horiz', 'job=web&type=horizontal']) {
    await nomad.step(`policies by ${query}`, `GET /v1/scaling/policies?${query}`, { pick: ({ length }) => length })
  }
})
