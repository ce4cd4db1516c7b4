import { dispatchedChild, requireDispatchable, type Dispatch } from '../../domain/jobs/children.ts'
import type { Job } from '../../domain/jobs/job.ts'
import { noJobToDispatch } from '../../domain/refusals/children.ts'
import type { Cluster } from '../cluster.ts'
import { storeChild, type ChildWrite } from './jobs.ts'

/** A dispatch that repeats an idempotency token gives the child that has it, and stores nothing. */
export function dispatchJob(cluster: Cluster, namespace: string, id: string, dispatch: Dispatch): ChildWrite {
  const { store, clock, ids } = cluster
  const parent = store.jobs.get(namespace, id)
  if (!parent) throw noJobToDispatch(namespace, id)
  requireDispatchable(parent, dispatch)

  const earlier = earlierChild(cluster, parent, dispatch.idempotencyToken)
  if (earlier) return { child: earlier, index: earlier.ModifyIndex }
  return store.ledger.write('JobRegistered', () => {
    const write = storeChild(cluster, dispatchedChild(parent, dispatch, clock.now(), ids.uuid()), 'job-register')
    if (dispatch.idempotencyToken) store.dispatchTokens.add(write.child)
    return write
  })
}

function earlierChild({ store }: Cluster, parent: Job, token: string): Job | undefined {
  const id = store.dispatchTokens.childId(parent, token)
  return id === undefined ? undefined : store.jobs.get(parent.Namespace, id)
}
