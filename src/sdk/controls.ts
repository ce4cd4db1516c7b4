import { HOME_REGION } from '../domain/region.ts'
import { clientEnv, type ClientEnv } from './env.ts'
import type { Transport } from './transport.ts'
import type * as T from './types.ts'

/** Everything that a test can arrange in one region. A control that is refused rejects with a `MockError`. */
export interface Controls {
  readonly address: string
  /** The token that the controls use; none when ACLs are off. */
  readonly token: string | undefined
  /** The variables that point a Nomad client at this region. */
  readonly env: ClientEnv

  health(): Promise<{ status: 'ok' }>
  /** Back to the starting world: state, storage, faults, clock, quirks and journal. */
  reset(): Promise<void>
  /** The smallest policy, in HCL, that allows what a token has asked for; without an accessor, what anyone has. */
  leastPrivilege(accessor?: string): Promise<T.LeastPrivilege>
  mounts(allocation: string): Promise<T.Mount[]>
  /** What storage holds and Nomad does not know of. */
  leaks(): Promise<T.Leak[]>
  /** What is wrong now, each with its reason and its remedy. */
  problems(): Promise<T.Problem[]>
  /** What has put data at risk since the reset, oldest first. */
  hazards(): Promise<T.Hazard[]>
  /** Each disk and snapshot, with whose data it holds and where that came from. */
  storage(): Promise<T.StorageItem[]>
  /**
   * A call of Nomad's API, such as `request('GET', '/v1/jobs')`, that is the test's own and not the tool's. So it stays
   * out of the journal, the faults on routes, and the lockstep. Gives the parsed reply, or rejects with a `MockError`.
   */
  request<Reply = unknown>(method: string, path: string, body?: unknown): Promise<Reply>
  /** The same controls, for a region that exists. */
  region(name: string): Controls

  plugins: {
    put(id: string, settings?: T.PluginSettings): Promise<void>
    /** Puts a disk into the plugin's storage, for a tool to register. */
    putVolume(id: string, externalId: string, disk?: T.Disk): Promise<void>
    remove(id: string): Promise<void>
  }
  nodes: {
    put(name: string, settings?: T.NodeSettings): Promise<void>
    remove(name: string): Promise<void>
    report(name: string, plugin: string, report: T.PluginReport): Promise<void>
  }
  claims: {
    add(claim: T.ClaimRequest): Promise<T.Claim>
    list(): Promise<T.Claim[]>
    /** `stuck` holds the claims that the plugin failed to unpublish. */
    release(allocation: string): Promise<{ stuck: T.Claim[] }>
  }
  /** Ends an allocation's tasks now. `status` is its `ClientStatus` afterwards. */
  exit(allocation: string, exit?: T.Exit): Promise<{ status: T.AllocationStatus }>
  /** Rules for how tasks end that start from now on. */
  exits: {
    add(rule: T.ExitRule): Promise<{ id: string }>
    list(): Promise<(T.ExitRule & { id: string })[]>
    remove(id: string): Promise<void>
    clear(): Promise<void>
  }
  tokens: {
    add(request: T.TokenRequest): Promise<T.PresetToken>
  }
  faults: {
    add(fault: T.Fault): Promise<{ id: string }>
    /** `struck` is how often each has struck. One whose `times` are used up is gone. */
    list(): Promise<(T.Fault & { id: string; struck: number })[]>
    remove(id: string): Promise<void>
    clear(): Promise<void>
  }
  stubs: {
    add(stub: T.Stub): Promise<{ id: string }>
    list(): Promise<(T.Stub & { id: string; answered: number })[]>
    remove(id: string): Promise<void>
    clear(): Promise<void>
  }
  clock: {
    get(): Promise<T.ClockReading>
    /** By a duration such as `90s`, `2h` or `7d`. */
    advance(duration: string): Promise<T.ClockReading>
    /** Moves to the next time in `due`, if there is one. */
    next(): Promise<T.ClockReading>
    /** Plays on until only recurring work, or work over an hour away, is left. */
    settle(): Promise<T.ClockReading>
    set(time: Date | string): Promise<T.ClockReading>
    /** At `time`, or now. */
    freeze(time?: Date | string): Promise<T.ClockReading>
    unfreeze(): Promise<T.ClockReading>
    /** How long each piece of background work takes from now on. With `0s`, what is under way is finished. */
    lag(duration: string): Promise<T.ClockReading>
  }
  journal: {
    list(filter?: T.JournalFilter): Promise<T.JournalEntry[]>
    /** And the calls. */
    clear(): Promise<void>
  }
  calls: {
    /** The CSI calls that the plugins got, whatever caused them, oldest first. */
    list(filter?: T.CallFilter): Promise<T.CsiCall[]>
    clear(): Promise<void>
  }
  quirks: {
    get(): Promise<T.QuirkSwitches>
    set(switches: T.QuirkSwitches): Promise<T.QuirkSwitches>
  }
  checkpoints: {
    save(name: string): Promise<void>
    restore(name: string): Promise<void>
    list(): Promise<{ name: string }[]>
    remove(name: string): Promise<void>
  }
  regions: {
    /** Another isolated world, and the controls for it. */
    add(name: string): Promise<Controls>
    list(): Promise<{ name: string }[]>
    remove(name: string): Promise<void>
  }
}

function queryOf(filter: T.JournalFilter | T.CallFilter = {}): Record<string, string> {
  const given = Object.entries<unknown>({ ...filter }).filter(([, value]) => value !== undefined)
  // Not `instanceof Date`, which fails for a date made under fake timers or in a test's sandbox.
  const text = (value: unknown): string => (typeof value === 'object' ? (value as Date).toISOString() : String(value))
  return Object.fromEntries(given.map(([name, value]) => [name, text(value)]))
}

export function controlsOf(transport: Transport, region = HOME_REGION): Controls {
  const { address, token } = transport
  const ask = <Reply>(method: string, steps: string[], body?: unknown, query = {}): Promise<Reply> =>
    transport.send(method, steps.map(encodeURIComponent).join('/'), { region, ...query }, body)
  const tell = async (method: string, steps: string[], body?: unknown): Promise<void> =>
    void (await ask(method, steps, body))

  return {
    address,
    token,
    env: clientEnv(transport, region),
    health: () => ask('GET', ['health']),
    reset: () => tell('POST', ['reset']),
    leastPrivilege: (accessor) => ask('GET', ['least-privilege'], undefined, accessor ? { accessor } : {}),
    mounts: (allocation) => ask('GET', ['allocations', allocation, 'mounts']),
    leaks: () => ask('GET', ['leaks']),
    problems: () => ask('GET', ['problems']),
    hazards: () => ask('GET', ['hazards']),
    storage: () => ask('GET', ['storage']),
    request: (method, path, body) => transport.request(method, path, region, body),
    region: (name) => controlsOf(transport, name),
    plugins: {
      put: (id, settings) => tell('PUT', ['plugins', id], settings),
      putVolume: (id, externalId, disk) => tell('PUT', ['plugins', id, 'volumes', externalId], disk),
      remove: (id) => tell('DELETE', ['plugins', id]),
    },
    nodes: {
      put: (name, settings) => tell('PUT', ['nodes', name], settings),
      remove: (name) => tell('DELETE', ['nodes', name]),
      report: (name, plugin, report) => tell('PUT', ['nodes', name, 'plugins', plugin], report),
    },
    claims: {
      add: (claim) => ask('POST', ['claims'], claim),
      list: () => ask('GET', ['claims']),
      release: (allocation) => ask('DELETE', ['claims', allocation]),
    },
    exit: (allocation, exit) => ask('POST', ['allocations', allocation, 'exit'], exit),
    exits: {
      add: (rule) => ask('POST', ['exits'], rule),
      list: () => ask('GET', ['exits']),
      remove: (id) => tell('DELETE', ['exits', id]),
      clear: () => tell('DELETE', ['exits']),
    },
    tokens: {
      add: (request) => ask('POST', ['tokens'], request),
    },
    faults: {
      add: (fault) => ask('POST', ['faults'], fault),
      list: () => ask('GET', ['faults']),
      remove: (id) => tell('DELETE', ['faults', id]),
      clear: () => tell('DELETE', ['faults']),
    },
    stubs: {
      add: (stub) => ask('POST', ['stubs'], stub),
      list: () => ask('GET', ['stubs']),
      remove: (id) => tell('DELETE', ['stubs', id]),
      clear: () => tell('DELETE', ['stubs']),
    },
    clock: {
      get: () => ask('GET', ['clock']),
      advance: (advance) => ask('POST', ['clock'], { advance }),
      next: () => ask('POST', ['clock'], { next: true }),
      settle: () => ask('POST', ['clock'], { settle: true }),
      set: (set) => ask('POST', ['clock'], { set }),
      freeze: (set) => ask('POST', ['clock'], { set, frozen: true }),
      unfreeze: () => ask('POST', ['clock'], { frozen: false }),
      lag: (lag) => ask('POST', ['clock'], { lag }),
    },
    journal: {
      list: (filter) => ask('GET', ['journal'], undefined, queryOf(filter)),
      clear: () => tell('DELETE', ['journal']),
    },
    calls: {
      list: (filter) => ask('GET', ['calls'], undefined, queryOf(filter)),
      clear: () => tell('DELETE', ['calls']),
    },
    quirks: {
      get: () => ask('GET', ['quirks']),
      set: (switches) => ask('PUT', ['quirks'], switches),
    },
    checkpoints: {
      save: (name) => tell('PUT', ['checkpoints', name]),
      restore: (name) => tell('POST', ['checkpoints', name, 'restore']),
      list: () => ask('GET', ['checkpoints']),
      remove: (name) => tell('DELETE', ['checkpoints', name]),
    },
    regions: {
      async add(name) {
        await tell('POST', ['regions'], { name })
        return controlsOf(transport, name)
      },
      list: () => ask('GET', ['regions']),
      remove: (name) => tell('DELETE', ['regions', name]),
    },
  }
}
