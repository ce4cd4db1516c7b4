const KIB = 1024
const MIB = 1024 * KIB

/** Every bound that the emulator puts on its input and on what it keeps. */
export const LIMITS = {
  bodyBytes: 8 * MIB,
  /** The URL and the headers. A filter at its limit triples in a URL. */
  headBytes: 128 * KIB,
  /** Of a reply's JSON, roughly. */
  replyBytes: 128 * MIB,
  /** Of the rows that one query of the store gives. */
  queryBytes: 256 * MIB,
  /** Of the texts of all that is wrong with one job or batch, each of which may quote the same long name. */
  errorBytes: 8 * MIB,
  nesting: 64,
  /** Items of all the lists in one JSON text. Each may be decoded into a large record. */
  listItems: 100_000,
  /** Of a request's `Budget`. */
  workSteps: 10_000_000,
  /** Of a number in HCL, written out. */
  numberDigits: 1_000,
  /** Characters of a regular expression, with its counted repetitions written out. */
  regexpSize: 10_000,
  policyBytes: MIB,
  filterBytes: 8 * KIB,
  /** With its defaults filled in. */
  jobBytes: 16 * MIB,
  groupsPerJob: 2_000,
  tasksPerGroup: 1_000,
  allocationsPerJob: 10_000,
  /** Of all of a job's allocations together, as are the next three. */
  tasksPerJob: 100_000,
  volumesPerJob: 30_000,
  pluginTasksPerJob: 4_000,
  /** Of what each allocation repeats: the names of its job, group, tasks and volumes, and its plugins' options. */
  nameBytesPerJob: 16 * MIB,
  nodes: 1_000,
  /** Of a node's meta and the rest of what it says of itself, which every plan reads. */
  nodeBytes: 128 * KIB,
  /** Of a plugin's options but for its secrets. Its topology and context are copied to each node and volume. */
  pluginBytes: 16 * KIB,
  /** Of a name or glob in a node, a fault, a stub or an exit rule. Every allocation, request or task meets them. */
  nameCharacters: 2 * KIB,
  /** Pieces of background work in one move of the clock. A launch that mounts a volume takes five. */
  moveWork: 500_000,
  /** By which one move may grow the store. */
  moveBytes: 2048 * MIB,
  regions: 256,
  /** Deleted regions that go on from their own index when they are added again. Others go on from a higher one. */
  deletedRegionsRemembered: 10_000,
  checkpoints: 256,
  /** Over all regions, as are those of faults and stubs. */
  checkpointBytes: 512 * MIB,
  faults: 256,
  faultBytes: 32 * MIB,
  /** Each task that it fails keeps a copy. gRPC carries no more. */
  faultMessageCharacters: 8 * KIB,
  /** Of what an exit writes to one log. */
  outputCharacters: 1_000_000,
  exitRules: 256,
  /** Restarts of one task in one interval, after which each waits at least a second. */
  quickRestarts: 100,
  /** The same over all the tasks of a group's allocations, though each has a few in any case. */
  quickRestartsPerGroup: 5_000,
  cronsPerJob: 100,
  cronBytes: KIB,
  journalEntries: 10_000,
  /** Of the CSI calls that are kept, for the journal too. */
  callLogBytes: 16 * MIB,
  stubs: 256,
  stubBytes: 32 * MIB,
  /** Of each list on the dashboard. */
  dashboardRows: 3_200,
  eventWrites: 100,
  /** Of the records in those writes. */
  eventBytes: 64 * MIB,
  /** Of one event, for a reader that names it by several keys. */
  eventCopies: 10,
  /** Of the writes that come while a reader of the event stream takes nothing. After more it is dropped. */
  streamBacklogBytes: 8 * MIB,
  /** The same for one that reads, but more slowly than they come. */
  streamQueueBytes: 128 * MIB,
  /** Distinct pairs of a token and a right that are kept for least-privilege policies. */
  askedRights: 50_000,
  /** Deleted tokens whose own least-privilege policy can still be asked for. */
  deletedTokensRemembered: 1_000,
  /** Secrets of deleted tokens that are still kept out of the journal and the log. */
  deletedSecretsRemembered: 10_000,
  /** Rules of policies that are kept parsed, and merged. */
  keptAclRules: 500_000,
  /** Of the encoded replies that are kept, and again of the decoded jobs. */
  cacheBytes: 32 * MIB,
  /** Of the secrets last sent to a real driver, which are looked for in its errors. */
  redactedCharacters: 256 * KIB,
} as const

export function inMiB(bytes: number): string {
  return `${bytes / MIB} MiB`
}
