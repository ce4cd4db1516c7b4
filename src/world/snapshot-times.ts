// Nomad knows nothing of when a simulated snapshot turns ready, but whoever moves the clock to the next due time must.
import { snapshotSubject } from '../cluster/plugins/ready-snapshots.ts'
import { scheduleAt } from '../cluster/work/queue.ts'
import type { Driver } from '../driver/driver.ts'
import type { Clock } from '../runtime/clock.ts'
import type { Store } from '../store/store.ts'

export function withReadyTimes(simulated: Driver, store: Store, clock: Clock): Driver {
  function follow(plugin: string, snapshotId: string): void {
    const subject = snapshotSubject(plugin, snapshotId)
    const readyAt = store.storage.snapshot(plugin, snapshotId)?.readyAt ?? 0
    // A create that is repeated, to ask whether the snapshot is ready, must stay no write.
    if (readyAt > clock.now() === (store.work.get('snapshot', subject) !== undefined)) return
    scheduleAt({ store, clock }, 'snapshot', subject, readyAt || undefined)
  }
  return {
    ...simulated,
    call(target, rpc, request) {
      const answer = simulated.call(target, rpc, request)
      if (rpc !== 'CreateSnapshot' && rpc !== 'DeleteSnapshot') return answer
      return answer.then((response) => {
        follow(target.plugin, 'snapshotId' in request ? String(request.snapshotId) : (response as { id: string }).id)
        return response
      })
    },
  }
}
