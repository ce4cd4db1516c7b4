// Host volumes on two nodes. Nothing waits for a node to report, which can take nine seconds, so whether a volume is
// ready is left to host-jobs.ts.
import type { StepOptions } from '../../../parity/harness/session.ts'
import { PATHS } from '../../../parity/scenarios/host-volumes/_host-volumes.ts'
import { operationSet } from '../history.ts'
import { deleteVolumes, hostVolumeRequest, meetNodes, sendToVolumes, SETUP } from './_host-volumes.ts'

/** A node's report changes a volume's state and its index, which the header of a read repeats. */
const UNTIL_REPORTED: StepOptions = {
  hostFacts: ['State', 'ModifyIndex'],
  mask: [...(PATHS.mask ?? []), [/^<index:\d+>$/, '<index>']],
}

export default operationSet({
  needs: { nodes: 2, setups: { 'node-1': SETUP, 'node-2': SETUP } },
  length: 50,
  operation: hostVolumeRequest,
  begin: meetNodes,
  async perform(player, request) {
    await sendToVolumes(player, request, request.line.startsWith('GET') ? UNTIL_REPORTED : {})
  },
  end: deleteVolumes,
})
