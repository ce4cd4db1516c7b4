import { claimControls } from './control/claims.ts'
import { conditionControls } from './control/conditions.ts'
import { dashboard } from './control/dashboard.ts'
import { docControls } from './control/docs.ts'
import { faultControls } from './control/faults.ts'
import { mountControls } from './control/mounts.ts'
import { nodeControls } from './control/nodes.ts'
import { pluginControls } from './control/plugins.ts'
import { tokenControls } from './control/tokens.ts'
import { worldControls } from './control/world.ts'
import { namespaces } from './nomad/acl/namespaces.ts'
import { aclPolicies } from './nomad/acl/policies.ts'
import { aclRoles } from './nomad/acl/roles.ts'
import { aclTokens } from './nomad/acl/tokens.ts'
import { agent } from './nomad/agent.ts'
import { allocations } from './nomad/allocations.ts'
import { evaluations } from './nomad/evaluations.ts'
import { events } from './nomad/events.ts'
import { jobs } from './nomad/jobs/index.ts'
import { nodes } from './nomad/nodes.ts'
import { plugins } from './nomad/plugins.ts'
import { search } from './nomad/search.ts'
import { volumes } from './nomad/volumes/index.ts'
import { snapshots } from './nomad/volumes/snapshots.ts'
import type { Resource } from './route.ts'

/** Everything that the emulator serves, in the order that the spec shows it. */
export const RESOURCES: readonly Resource[] = [
  volumes,
  snapshots,
  plugins,
  jobs,
  allocations,
  evaluations,
  nodes,
  aclTokens,
  aclPolicies,
  aclRoles,
  namespaces,
  search,
  events,
  agent,
  worldControls,
  faultControls,
  conditionControls,
  pluginControls,
  nodeControls,
  claimControls,
  mountControls,
  tokenControls,
  dashboard,
  docControls(() => RESOURCES),
]
