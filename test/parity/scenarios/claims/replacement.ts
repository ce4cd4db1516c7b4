// A replacement on the same node claims before its predecessor lets go, if the two may share. The modes in force then stay.
import { scenario } from '../../harness/scenario.ts'
import * as steps from './_claims.ts'

const READERS = { AccessMode: 'multi-node-reader-only', ...steps.READER }
const SINGLE = { AccessMode: 'single-node-writer' }

const UPDATES: Record<string, [before: object, after: object, outcome?: string]> = {
  narrowed: [steps.MULTI, SINGLE],
  widened: [SINGLE, steps.MULTI],
  readers: [READERS, { ...steps.MULTI, ...steps.READER }],
  writing: [{ ...SINGLE, ...steps.READER }, steps.MULTI],
  moved: [steps.MULTI, { ...SINGLE, node: 'node-2' }],
  device: [steps.MULTI, { ...steps.MULTI, AttachmentMode: 'block-device' }, 'failed'],
}

export default scenario({ nodes: 2 }, async (nomad) => {
  await steps.createVolumes(nomad, Object.keys(UPDATES))
  for (const [id, [before, after, outcome = 'running']] of Object.entries(UPDATES)) {
    await steps.run(nomad, id, { ...before }, steps.neverRescheduled)
    await steps.reach(nomad, id, 'running')
    await steps.run(nomad, id, { ...after }, steps.neverRescheduled)
    await steps.reach(nomad, id, 'complete', outcome)
    await steps.untilHeldBy(nomad, id, outcome === 'running' ? 1 : 0)
    await steps.noteVolume(nomad, id, id)
    await steps.noteOutcome(nomad, 'its allocations', id)
  }
})
