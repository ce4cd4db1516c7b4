import { capability } from '../../../support/volumes.ts'
import { scenario } from '../../harness/scenario.ts'
import * as steps from './_claims.ts'

const MODES = [
  'single-node-reader-only',
  'single-node-writer',
  'multi-node-reader-only',
  'multi-node-single-writer',
  'multi-node-multi-writer',
]

const cases = MODES.flatMap((mode) =>
  (mode.endsWith('only') ? ['reader'] : ['reader', 'writer']).flatMap((holder) =>
    ['reader', 'writer'].map((newcomer) => ({ mode, holder, newcomer, id: `${mode}-${holder}-${newcomer}` })),
  ),
)

export default scenario({ nodes: 2 }, async (nomad) => {
  for (const { id, mode, holder } of cases) {
    await steps.createVolumes(nomad, [id], { RequestedCapabilities: [capability(mode)] })
    await steps.run(nomad, id, { AccessMode: mode, ReadOnly: holder === 'reader' })
  }
  for (const { id } of cases) await steps.reach(nomad, id, 'running')

  // The newcomers ask for the most generous mode, to show that only the holder's counts.
  for (const { id, newcomer } of cases) {
    await steps.run(nomad, `${id}-2`, { ...steps.MULTI, Source: id, node: 'node-2', ReadOnly: newcomer === 'reader' })
  }
  await nomad.pause(12_000)
  for (const { id, mode, holder, newcomer } of cases) {
    await steps.noteOutcome(nomad, `${mode} held by a ${holder}: a ${newcomer}`, `${id}-2`)
  }
  await nomad.step('the counts and modes', 'GET /v1/volumes?type=csi')
  await nomad.step(
    'a waiting reader counts as on its node',
    `GET /v1/volumes?type=csi&node_id=${await steps.nodeId(nomad, 'node-2')}`,
    {
      unordered: true,
      pick: (volumes) => volumes.map(({ ID }: any) => ID),
    },
  )

  const waiting = 'single-node-writer-writer-reader'
  await steps.noteJob(nomad, 'a reader that waits', `${waiting}-2`)
  const [{ ID }] = await steps.reach(nomad, `${waiting}-2`, 'pending')
  await nomad.step('its allocation', `GET /v1/allocation/${ID}`, { pick: Object.keys })
  await nomad.call(`DELETE /v1/job/${waiting}`)
  await steps.reach(nomad, `${waiting}-2`, 'running')
  await steps.noteVolume(nomad, 'it mounts once the writer has left', waiting)
})
