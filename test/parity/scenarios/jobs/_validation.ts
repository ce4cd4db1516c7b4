// Parts of jobs for the scenarios on validation. They are only validated or planned, so nothing is fetched or checked.
import type { Session } from '../../harness/scenario.ts'
import { idleJob, SECOND, type Parts } from './_jobs.ts'

export const BRIDGE = {
  Networks: [{ Mode: 'bridge', DynamicPorts: [{ Label: 'p' }], ReservedPorts: [{ Label: 'r', Value: 5 }] }],
}
export const CHECK = { Name: 'c', Type: 'http', Path: '/', Interval: SECOND, Timeout: SECOND }

export const service = (fields = {}) => ({ Name: 's', PortLabel: 'p', ...fields })
export const inGroup = (...Services: object[]): Parts => ({ group: { ...BRIDGE, Services } })
export const inTask = (...Services: object[]): Parts => ({ group: BRIDGE, task: { Services } })

export async function validateAll(nomad: Session, cases: Parts[]): Promise<void> {
  for (const parts of cases) {
    const title = JSON.stringify(parts)
      .replace(JSON.stringify(BRIDGE).slice(1, -1), 'BRIDGE')
      .replace(/a{64,}/g, (run) => `a×${run.length}`)
    const pick = ({ Error, Warnings }: any) => ({ Error, Warnings })
    await nomad.step(title, 'PUT /v1/validate/job', { body: idleJob('j', parts), pick })
  }
}
