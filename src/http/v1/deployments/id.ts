// How a deployment's routes find it. Its ID names it whatever the request's namespace.
import type { Capability } from '../../../domain/acl/capabilities.ts'
import type { Deployment } from '../../../domain/deployments/deployment.ts'
import { deploymentNotFound, noIdInPath } from '../../../domain/refusals/deployments.ts'
import { uuidOf } from '../../../domain/uuids.ts'
import { inNamespacesOf } from '../../needs.ts'
import type { RequestContext, Need } from '../../route.ts'

function findDeployment({ cluster, param }: RequestContext): Deployment | undefined {
  return cluster.store.deployments.get(param('id').toLowerCase())
}

export function deploymentIdOf(text: string): string {
  if (!text) throw noIdInPath()
  return uuidOf('deployment', text)
}

export function requireDeployment({ cluster, param }: RequestContext, status: 404 | 500): Deployment {
  const deployment = cluster.store.deployments.get(deploymentIdOf(param('id')))
  if (!deployment) throw deploymentNotFound(status)
  return deployment
}

/** One that is missing needs no right: Nomad says so first. */
export function inItsNamespace(...anyOf: Capability[]): Need {
  return inNamespacesOf((call) => [findDeployment(call) ?? []].flat().map(({ namespace }) => namespace), ...anyOf)
}
