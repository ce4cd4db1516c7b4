// What the dashboard shows of a world. The server and the page both take their types from here.
import { exitRuleShape } from '../../domain/allocations/exit-rule.ts'
import {
  bool,
  described,
  int,
  list,
  nullable,
  object,
  oneOf,
  record,
  string,
  time,
  type Of,
} from '../../lang/shape/shape.ts'
import { callShape } from '../calls.ts'
import { clockReadingShape } from '../clock-change.ts'
import { listedFaultShape } from '../fault-spec.ts'
import { journalEntryShape } from '../journal.ts'
import { problemsShape } from '../problems/shape.ts'
import { listedStubShape } from '../stubs.ts'

const job = object(
  {
    id: string,
    namespace: string,
    kind: described(string, 'Its type, or periodic, or parameterized'),
    status: described(string, "Nomad's, or stopped"),
    counts: described(record(int), 'Its allocations by status, or else its children'),
    volumes: list(string),
    nextLaunch: nullable(time),
  },
  'OverviewJob',
)

const plugin = object(
  {
    id: string,
    provider: string,
    controllersHealthy: int,
    controllersExpected: int,
    nodesHealthy: int,
    nodesExpected: int,
  },
  'OverviewPlugin',
)

const volume = object(
  {
    id: string,
    name: string,
    namespace: string,
    plugin: string,
    bytes: int,
    accessMode: string,
    secretKeys: list(string),
  },
  'OverviewVolume',
)

const hostVolume = object(
  {
    id: described(nullable(string), 'Null for a static one'),
    name: string,
    namespace: nullable(string),
    node: described(string, 'Its name, or its ID once it has been purged'),
    path: string,
    plugin: string,
    bytes: int,
    state: oneOf(['pending', 'ready', 'static']),
    jobs: described(list(string), 'Those that use it'),
  },
  'OverviewHostVolume',
)

const claim = object(
  {
    allocation: string,
    name: described(string, "The allocation's name"),
    job: described(nullable(string), 'Its job, unless that was purged, or it is a direct claim'),
    node: string,
    namespace: string,
    volume: string,
    mode: oneOf(['read', 'write']),
    state: oneOf(['held', 'released', 'unpublishing', 'stuck']),
    isStuck: bool,
  },
  'OverviewClaim',
)

export const overviewShape = object(
  {
    regions: list(string),
    clock: clockReadingShape,
    quirks: list(string),
    totals: described(
      object({ problems: int, jobs: int, volumes: int, hostVolumes: int, claims: int, snapshots: int }),
      'How many match the search, listed or not',
    ),
    problems: problemsShape,
    jobs: list(job),
    plugins: list(plugin),
    volumeCount: described(int, 'Of all volumes, listed here or not'),
    volumes: list(volume),
    hostVolumes: list(hostVolume),
    claims: list(claim),
    snapshots: list(object({ id: string, volume: string, plugin: string, bytes: int, created: string })),
    faults: list(object({ ...listedFaultShape.fields, effect: described(string, 'What it does, in words') })),
    exits: list(object({ id: string, ...exitRuleShape.fields }, 'ExitRule')),
    stubs: list(listedStubShape),
    journal: list(journalEntryShape),
  },
  'Overview',
)

export type Overview = Of<typeof overviewShape>

const activityRow = object(
  {
    key: described(string, 'Stays the same as repeats are folded into it'),
    time: described(time, 'Of the latest repeat, like all that follows'),
    count: int,
    request: described(
      nullable(object({ method: string, url: string, status: int, error: nullable(string), hint: nullable(string) })),
      'Null for a CSI call that no listed request caused',
    ),
    calls: described(list(callShape), 'The first few, and those that failed'),
    callCount: int,
  },
  'ActivityRow',
)

export const activityShape = object({ total: int, rows: described(list(activityRow), 'Newest first') }, 'Activity')

export type Activity = Of<typeof activityShape>
