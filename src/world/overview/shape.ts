// What the dashboard shows of a world. The server and the page both take their types from here.
import { exitRuleShape } from '../../domain/allocations/exit-rule.ts'
import { hazardShape } from '../../domain/hazards/hazard.ts'
import {
  bool,
  described,
  int,
  list,
  nullable,
  object,
  oneOf,
  optional,
  record,
  string,
  time,
  type Of,
} from '../../lang/shape/shape.ts'
import { callShape } from '../calls.ts'
import { clockReadingShape } from '../clock-change.ts'
import { listedFaultShape } from '../fault-spec.ts'
import { journalEntryShape, subjectShape } from '../journal.ts'
import { problemsShape } from '../problems/shape.ts'
import { storageItemShape } from '../problems/storage.ts'
import { listedStubShape } from '../stubs.ts'
import type { Selected } from './selection.ts'

const job = object(
  {
    id: string,
    namespace: string,
    kind: described(string, 'Its type, or periodic, or parameterized'),
    status: described(string, "Nomad's, or stopped"),
    counts: described(record(int), 'Its allocations by status, `stopping` among them, or else its children'),
    volumes: described(list(string), 'The IDs of the CSI volumes that it asks for'),
    hostVolumes: list(string),
    nextLaunch: nullable(time),
  },
  'OverviewJob',
)

const node = object(
  {
    name: string,
    datacenter: string,
    status: oneOf(['ready', 'down', 'disconnected']),
    scheduling: oneOf(['eligible', 'ineligible', 'draining']),
    drainDeadline: nullable(time),
    counts: described(record(int), 'Its allocations that have not ended, by status'),
  },
  'OverviewNode',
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
    externalId: string,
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
    status: described(nullable(string), "The allocation's, or `stopping`. Null once it has been purged"),
    node: string,
    nodeStatus: oneOf(['ready', 'down', 'disconnected', 'purged']),
    namespace: string,
    volume: string,
    mode: oneOf(['read', 'write']),
    state: oneOf(['held', 'released', 'unpublishing', 'stuck']),
    isStuck: bool,
    problem: optional(string, 'Why it is stuck'),
  },
  'OverviewClaim',
)

/** The volume that a disk or a snapshot belongs to, if any is known. */
const owner = { volume: nullable(string), namespace: nullable(string) }

const snapshot = object(
  {
    id: string,
    name: nullable(string),
    ...owner,
    disk: described(string, 'The ID in storage of what it was taken of'),
    plugin: string,
    state: described(oneOf(['ready', 'pending', 'unlisted']), '`unlisted` if a real driver does not list it'),
    bytes: int,
    created: nullable(string),
  },
  'OverviewSnapshot',
)

const disk = object(
  {
    plugin: string,
    id: described(string, 'Its ID in storage'),
    isListed: described(bool, 'Whether its plugin lists it'),
    attachedTo: described(list(string), 'The names of nodes'),
    otherVolumes: described(list(object(owner)), 'Those that name the same disk'),
    source: described(
      nullable(object({ kind: storageItemShape.fields.kind, id: string, ...owner })),
      'What it was copied from',
    ),
    data: storageItemShape.fields.data,
    copies: described(list(object({ id: string, ...owner })), 'Its clones, and the disks made from its snapshots'),
  },
  'OverviewDisk',
)

export const overviewShape = object(
  {
    regions: list(string),
    clock: clockReadingShape,
    lockstep: described(bool, 'Whether a client that waits moves the clock'),
    quirks: list(string),
    totals: described(
      object({
        problems: int,
        hazards: int,
        jobs: int,
        nodes: int,
        plugins: int,
        volumes: int,
        hostVolumes: int,
        claims: int,
        snapshots: int,
      }),
      'How many match the search, listed or not',
    ),
    problems: problemsShape,
    hazards: described(list(hazardShape), 'Newest first'),
    jobs: list(job),
    nodes: list(node),
    plugins: list(plugin),
    volumeCount: described(int, 'Of all volumes, listed here or not'),
    volumes: list(volume),
    disk: described(nullable(disk), 'Of the `volume` that was asked for'),
    hostVolumes: list(hostVolume),
    claims: list(claim),
    snapshots: list(snapshot),
    faults: list(object({ ...listedFaultShape.fields, effect: described(string, 'What it does, in words') })),
    exits: list(object({ id: string, ...exitRuleShape.fields, applied: described(int, 'How often it has') })),
    stubs: list(listedStubShape),
    journal: list(journalEntryShape),
  },
  'Overview',
)

export type Overview = Of<typeof overviewShape>
export type ListName = keyof Overview['totals']
export type Row<Name extends ListName> = Overview[Name][number]
export type Listed<Name extends ListName> = Selected<Row<Name>>

const activityRow = object(
  {
    key: described(string, 'Stays the same as repeats are folded into it'),
    time: described(time, 'Of the latest repeat, like all that follows'),
    count: int,
    request: described(
      nullable(
        object({
          method: string,
          url: described(string, 'With no escapes'),
          subjects: described(list(subjectShape), 'What its body names'),
          status: int,
          error: nullable(string),
          hint: nullable(string),
        }),
      ),
      'Null for a CSI call that no listed request caused',
    ),
    calls: described(list(callShape), 'The first few, and those that failed'),
    callCount: int,
  },
  'ActivityRow',
)

export const activityShape = object({ total: int, rows: described(list(activityRow), 'Newest first') }, 'Activity')

export type Activity = Of<typeof activityShape>
