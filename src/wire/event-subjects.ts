// What the event of each kind of record says.
import type { Volume } from '../domain/volume.ts'
import type { Change, Write } from '../store/changes.ts'
import type { Store } from '../store/store.ts'
import { holdersOf } from './volume-holders.ts'
import { volumeReply } from './volume.ts'

/** An event is encoded when a reader first wants it, by which time the store may have moved on. */
export interface Surroundings {
  store: Store
  laterWrites(): Write[]
}

export interface Subject {
  topic: string
  /** Besides the record's ID, the keys that a subscription can name. */
  filterKeys?: string[]
  payload(surroundings: Surroundings): object
}

/** Undefined for a change that Nomad sends no event for. */
export function subjectOf(change: Change): Subject | undefined {
  switch (change.kind) {
    case 'volume':
      return volumeSubject(change.record)
    default:
      return undefined
  }
}

function volumeSubject(volume: Volume): Subject {
  return {
    topic: 'CSIVolume',
    filterKeys: [volume.id, volume.name, volume.pluginId],
    payload: ({ store }) => ({ Volume: volumeReply(volume, volume.health, holdersOf(store, volume)) }),
  }
}
