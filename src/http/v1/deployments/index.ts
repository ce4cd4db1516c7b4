import { asRefusal, type Refusal } from '../../../domain/refusal.ts'
import { deploymentNotFound } from '../../../domain/refusals/deployments.ts'
import { invalidMethod } from '../../../domain/refusals/http.ts'
import { PUT_OR_POST, type Resource } from '../../route.ts'
import { deploymentIdOf } from './id.ts'
import { readRoutes } from './reads.ts'
import { writeRoutes } from './writes.ts'

const WRITE = /^(?:allocation-health|fail|pause|promote|unblock)\/(.*)/

export const deployments: Resource = {
  name: 'Deployments',
  description: 'Each version of a service or system job is rolled out by one: in batches, and behind canaries.',
  routes: [...readRoutes, ...writeRoutes],
  unmatched: { '/v1/deployment/': malformed },
}

/** Nomad takes all the rest of an unknown path for the ID. */
function malformed(method: string, rest: string): Refusal {
  const [write, id = rest] = WRITE.exec(rest) ?? []
  const allowed: string[] = write ? PUT_OR_POST : ['GET']
  if (!allowed.includes(method)) return invalidMethod(allowed)
  try {
    deploymentIdOf(id)
    return deploymentNotFound()
  } catch (error) {
    return asRefusal(error)
  }
}
