import type { BorrowedToken } from '../cluster/acl/state.ts'
import type { Cluster } from '../cluster/cluster.ts'
import type { Operations } from '../cluster/work/operations.ts'
import type { ProfileName } from '../domain/plugins/profiles/index.ts'
import type { Quirk } from '../domain/quirks.ts'
import type { AgentTls } from '../domain/tls.ts'
import type { CsiCall, Driver, SavedStorage } from '../driver/driver.ts'
import type { Image } from '../store/images.ts'
import type { CallLog } from './calls.ts'
import type { Faults } from './faults.ts'
import type { Journal } from './journal.ts'
import type { Lockstep } from './lockstep.ts'
import type { QuirkSwitches } from './quirk-switches.ts'
import type { Remotes } from './remote-plugins.ts'
import type { Scenario } from './scenario/load.ts'
import type { Stubs } from './stubs.ts'
import type { Watchers } from './watchers.ts'

/** How a world starts, and starts again on reset. */
export interface Blueprint {
  acl: boolean
  rootToken: string | undefined
  /** Set where the root token is that of another region. */
  borrowedToken?: BorrowedToken
  nodes: number | undefined
  lag: string | undefined
  lockstep: boolean | undefined
  plugins: Record<string, ProfileName> | undefined
  /** Set if any plugin is a real driver. */
  remotes?: Remotes
  tls?: AgentTls
  detectProfiles: boolean | undefined
  quirks: QuirkSwitches
  seed: number | undefined
  /** For a world without a `seed`: makes its IDs repeatable, and leaves its date the real one. */
  seedOfIds?: number
  scenario: Scenario | undefined
  /** Of the methods, those that a route takes at this path. No stub may stand in for one. */
  methodsServedAt: (path: string) => readonly string[]
  /** Stands between the world and its driver. For `explore`, and the project's own tests. */
  wrapDriver?: (driver: Driver) => Driver
  /** Test hook: gets each CSI call, unredacted. */
  onCsiCall?: (call: CsiCall) => void
  /** Hears of a failure in work that no request is waiting for. */
  onError: (error: unknown) => void
}

/** Nomad's state and the plugins' storage, at one moment. */
export interface Checkpoint {
  image: Image
  storage: SavedStorage
}

/** One region: a cluster, and all that a test can arrange around it. */
export interface World {
  readonly blueprint: Blueprint
  /** For reading. Every write goes through `operations`. */
  readonly cluster: Cluster
  readonly operations: Operations
  readonly driver: Driver
  readonly quirks: Set<Quirk>
  readonly faults: Faults
  readonly stubs: Stubs
  readonly journal: Journal
  readonly calls: CallLog
  readonly watchers: Watchers
  readonly lockstep: Lockstep | undefined
  readonly checkpoints: Map<string, Checkpoint>
  /** The world as it started, once that has been built. */
  start?: Checkpoint
  /** The index at which the store last held just that. */
  startingIndex?: number
}
