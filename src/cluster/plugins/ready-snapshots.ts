// A simulated snapshot turns ready when its work falls due, and stays so, however the clock is set afterwards.
import type { Step } from '../work/queue.ts'

const SEPARATOR = ' of plugin '

export function snapshotSubject(plugin: string, snapshotId: string): string {
  return snapshotId + SEPARATOR + plugin
}

export const readySnapshots: Step = {
  run({ store }, due) {
    for (const { subject } of due) {
      const at = subject.lastIndexOf(SEPARATOR)
      store.storage.markSnapshotReady(subject.slice(at + SEPARATOR.length), subject.slice(0, at))
    }
  },
  describe: (_store, subject) => `finish snapshot ${subject}`,
}
