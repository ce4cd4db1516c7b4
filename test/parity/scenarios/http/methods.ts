// Which methods a route takes, told apart by its 403 from the 405 of the others. No request here has any effect.
import { scenario } from '../../harness/scenario.ts'

const METHODS = ['GET', 'PUT', 'POST', 'DELETE', 'PATCH']
const EMULATED = [
  'job/a/summary',
  'job/a/versions',
  'job/a/submission?version=0',
  'client/stats',
  'vars',
  'system/gc',
  'system/reconcile/summaries',
]

export default scenario({ acl: true }, async (nomad) => {
  for (const path of EMULATED) {
    for (const method of METHODS) await nomad.step(`${method} ${path}`, `${method} /v1/${path}`, { token: null })
  }
  for (const line of ['PUT /v1/agent/servers', 'PUT /v1/acl/token/onetime', 'GET /v1/operator/raft/configuration']) {
    await nomad.step(line, line, { token: null, differs: { because: 'it is not emulated', status: 501 } })
  }
})
