import { claimControls } from './mock/claims.ts'
import { conditionControls } from './mock/conditions.ts'
import { dashboard } from './mock/dashboard.ts'
import { docControls } from './mock/docs.ts'
import { exitControls } from './mock/exits.ts'
import { faultControls } from './mock/faults.ts'
import { journalControls } from './mock/journal.ts'
import { mountControls } from './mock/mounts.ts'
import { nodeControls } from './mock/nodes.ts'
import { pluginControls } from './mock/plugins.ts'
import { problemControls } from './mock/problems.ts'
import { stubControls } from './mock/stubs.ts'
import { tokenControls } from './mock/tokens.ts'
import { worldControls } from './mock/world.ts'
import type { Resource } from './route.ts'
import { namespaces } from './v1/acl/namespaces.ts'
import { aclPolicies } from './v1/acl/policies.ts'
import { aclRoles } from './v1/acl/roles.ts'
import { aclTokens } from './v1/acl/tokens.ts'
import { agent } from './v1/agent.ts'
import { allocations } from './v1/allocations.ts'
import { deployments } from './v1/deployments/index.ts'
import { evaluations } from './v1/evaluations.ts'
import { events } from './v1/events.ts'
import { hostVolumes } from './v1/host-volumes/index.ts'
import { jobs } from './v1/jobs/index.ts'
import { nodePools } from './v1/node-pools.ts'
import { nodes } from './v1/nodes.ts'
import { plugins } from './v1/plugins.ts'
import { search } from './v1/search.ts'
import { services } from './v1/services.ts'
import { snapshots } from './v1/snapshots.ts'
import { variables } from './v1/variables/index.ts'
import { volumes } from './v1/volumes/index.ts'

/** Everything that the emulator serves, in the order that the spec shows it. */
export const RESOURCES: readonly Resource[] = [
  volumes,
  snapshots,
  hostVolumes,
  plugins,
  jobs,
  deployments,
  allocations,
  evaluations,
  services,
  nodePools,
  nodes,
  variables,
  aclTokens,
  aclPolicies,
  aclRoles,
  namespaces,
  search,
  events,
  agent,
  worldControls,
  problemControls,
  faultControls,
  stubControls,
  journalControls,
  conditionControls,
  pluginControls,
  nodeControls,
  claimControls,
  mountControls,
  exitControls,
  tokenControls,
  dashboard,
  docControls(() => RESOURCES),
]
