// A node registers the services of its allocations, and deregisters them. That is done before it reports their tasks.
import { isDeepStrictEqual } from 'node:util'
import type { Allocation, AllocationChange } from '../../domain/allocations/allocation.ts'
import { groupOf } from '../../domain/allocations/group.ts'
import { isCanary } from '../../domain/deployments/health.ts'
import type { Job } from '../../domain/jobs/job.ts'
import type { Refusal } from '../../domain/refusal.ts'
import { registrationNotFound } from '../../domain/refusals/services.ts'
import {
  groupServiceFailure,
  hasOwnServices,
  registrantsOf,
  registrationsOf,
} from '../../domain/services/registration.ts'
import { memoised } from '../../lang/collections.ts'
import { describeAllocation } from '../allocations/describe.ts'
import type { Cluster } from '../cluster.ts'
import { jobReader } from '../jobs/versions.ts'
import { subjectsOf, type Step } from '../work/queue.ts'

export const serviceUpdates: Step = {
  run({ store }, due) {
    const { services, ledger } = store
    const [readJob, nodeOf] = [jobReader(store), memoised((id: string) => store.nodes.get(id))]
    const stored = subjectsOf(due).flatMap((id) => services.ofAllocation(id))
    const registrations = store.allocations.among(subjectsOf(due)).flatMap((allocation) => {
      const node = nodeOf(allocation.nodeId)
      return node ? registrationsOf({ allocation, job: readJob(allocation), node }) : []
    })
    const wanted = new Map(registrations.map((each) => [each.id, each]))
    const kept = new Map(
      stored.filter(({ id, restarts }) => wanted.get(id)?.restarts === restarts).map((each) => [each.id, each]),
    )

    ledger.write('ServiceDeregistration', () => {
      for (const each of stored) if (!kept.has(each.id)) services.delete(each)
    })
    ledger.write('ServiceRegistration', () => {
      for (const each of wanted.values()) {
        const known = kept.get(each.id)
        if (!isDeepStrictEqual(known, { ...known, ...each })) services.put(each, known?.createIndex ?? 0)
      }
    })
  },

  describe: (store, id) => `update the services of ${describeAllocation(store, id)}`,
}

/** A group's services come before its volumes. Gives the reason if the allocation fails on them. */
export function setUpServices(cluster: Cluster, allocation: Allocation, job: Job): Refusal | undefined {
  const group = groupOf(job, allocation)
  const node = group.Services ? cluster.store.nodes.get(allocation.nodeId) : undefined
  const failure = node && groupServiceFailure({ allocation, job, node })
  if (node && !failure && hasOwnServices(group)) updateServices(cluster, allocation.id)
  return failure
}

/** Has the node bring the allocation's registrations up to date, whatever the lag. */
function updateServices({ store }: Cluster, allocationId: string): void {
  store.work.put('services', allocationId, 'scheduled', { dueAt: 0 })
}

/** A new allocation is left out: its node has yet to hear of it. */
export function followServices(
  cluster: Cluster,
  changes: readonly AllocationChange[],
  readJob: (allocation: Allocation) => Job,
): void {
  const registers = memoised(hasOwnServices)
  for (const { before, after } of changes) {
    if (!before || ![before, after].some((each) => registers(groupOf(readJob(each), each)))) continue
    if (!isDeepStrictEqual(standingOf(before), standingOf(after))) updateServices(cluster, after.id)
  }
}

/** For a job whose allocations have been deleted. */
export function forgetServices(cluster: Cluster, { Namespace, ID }: Job): void {
  for (const { allocationId } of cluster.store.services.ofJob(Namespace, ID)) updateServices(cluster, allocationId)
}

/** The node registers it again only when its allocation next changes. Gives the write's index. */
export function deleteRegistration({ store }: Cluster, namespace: string, id: string): number {
  const registration = store.services.get(namespace, id)
  if (!registration) throw registrationNotFound()
  return store.ledger.write('ServiceDeregistration', (index) => {
    store.services.delete(registration)
    return index
  })
}

/** All that an allocation's registrations depend on, and that can change. */
function standingOf(allocation: Allocation): unknown {
  const registrants = registrantsOf(allocation).map((task) => [task?.name, task?.restarts])
  return [allocation.jobVersion, isCanary(allocation), registrants]
}
