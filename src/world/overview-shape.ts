// What the dashboard shows of a world. The server and the page both take their types from here.
import { bool, described, int, list, object, oneOf, string, type Of } from '../lang/shape/shape.ts'
import { clockReadingShape } from './clock-change.ts'
import { listedFaultShape } from './fault-spec.ts'
import { journalEntryShape } from './journal.ts'

const plugin = object({
  id: string,
  provider: string,
  controllersHealthy: int,
  controllersExpected: int,
  nodesHealthy: int,
  nodesExpected: int,
})

const volume = object({
  id: string,
  name: string,
  namespace: string,
  plugin: string,
  bytes: int,
  accessMode: string,
  secretKeys: list(string),
})

const claim = object({
  allocation: string,
  name: described(string, "The allocation's name"),
  node: string,
  namespace: string,
  volume: string,
  mode: oneOf(['read', 'write']),
  isStuck: bool,
})

export const overviewShape = object({
  regions: list(string),
  clock: clockReadingShape,
  quirks: list(string),
  plugins: list(plugin),
  volumeCount: described(int, 'Of all volumes, listed here or not'),
  volumes: list(volume),
  claims: list(claim),
  snapshots: list(object({ id: string, volume: string, plugin: string, bytes: int, created: string })),
  faults: list(listedFaultShape),
  journal: list(journalEntryShape),
})

export type Overview = Of<typeof overviewShape>
