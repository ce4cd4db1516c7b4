const KIB = 1024
const MIB = 1024 * KIB

/** What input is refused for. Each is checked where the input arrives, and docs/running.md lists them for users. */
export const LIMITS = {
  /** Of a request's body or a file, and of the errors that one causes. */
  bodyBytes: 8 * MIB,
  /** Of a reply, of the volumes that one request or job names, and of all faults or all stubs. */
  dataBytes: 128 * MIB,
  /** Of all checkpoints, and of what one move of the clock adds to the store. */
  storeBytes: 2048 * MIB,
  /** Of a request's URL and headers, a node's settings, and a plugin's options. Much work reads or copies these. */
  settingsBytes: 128 * KIB,
  /** Characters of a name, a glob, a filter, a cron, a message or a regular expression. */
  textLength: 10_000,
  nesting: 64,
  /** Items of all the lists in one JSON text; tasks or volumes over all of a job's allocations. */
  items: 100_000,
  /** Of a request's `Budget`. */
  workSteps: 10_000_000,
  /** Of a job with its defaults filled in, and of the names and options that its allocations repeat. */
  jobBytes: 16 * MIB,
  /** Groups in a job, and tasks in a group. */
  blocks: 2_000,
  allocationsPerJob: 10_000,
  nodes: 1_000,
  /** Regions; a region's checkpoints, faults, stubs or exit rules; a job's crons. */
  controls: 256,
  /** Pieces of background work in one move of the clock. A launch that mounts a volume takes five. */
  moveWork: 500_000,
} as const

/** How much a log or a cache holds before it drops the oldest, or all. Nobody is refused for it. */
export const RETAINED = { entries: 10_000, bytes: 32 * MIB } as const

export function inMiB(bytes: number): string {
  return `${bytes / MIB} MiB`
}
