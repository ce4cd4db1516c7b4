// All that a real driver's storage holds, for the emulator's own use: the dashboard, leaks, and what a reset must spare.
import { setTimeout as sleep } from 'node:timers/promises'
import type { ControllerCapability } from '../../domain/plugins/capabilities.ts'
import { CsiError, type Rpc } from '../../domain/plugins/grpc.ts'
import type { AttachedVolume, Snapshot } from '../../domain/plugins/storage.ts'
import { Secrets } from '../../domain/secrets.ts'
import { realTime } from '../../runtime/clock.ts'
import type { CsiRequest, Page, PageRequest } from '../csi.ts'
import type { Listing } from '../driver.ts'
import type { Connection } from './connection.ts'
import type { Service } from './service.ts'

interface Patience {
  /** For all pages and attempts together, so that neither a driver that hangs nor pages without end hold up a reply. */
  totalMs: number
  attempts: number
}

const QUICK: Patience = { totalMs: 2000, attempts: 1 }
/** Without the list, a leak is missed, and a disk that is created cannot be deleted by a reset. */
const PATIENT: Patience = { totalMs: 15_000, attempts: 3 }
const RETRY_PAUSE_MS = 100

export function listVolumes(controller: Service | undefined, listing?: Listing): Promise<AttachedVolume[] | undefined> {
  return everyPage(controller, 'LIST_VOLUMES', listing, (connection, page, ms) =>
    connection.list('ListVolumes', page, ms),
  )
}

export function listSnapshots(
  controller: Service | undefined,
  listing?: Listing,
  secrets = Secrets.NONE,
): Promise<Snapshot[] | undefined> {
  return everyPage(controller, 'LIST_SNAPSHOTS', listing, (connection, page, ms) =>
    connection.list('ListSnapshots', { ...page, secrets }, ms),
  )
}

/** The IDs that storage holds of what a call is about to create. Undefined for another call, or if it cannot tell. */
export async function idsBefore(
  controller: Service,
  rpc: Rpc,
  request: CsiRequest<Rpc>,
): Promise<Set<string> | undefined> {
  if (rpc !== 'CreateVolume' && rpc !== 'CreateSnapshot') return undefined
  // The last probe may be a second old.
  if (controller.fingerprint.problem) await controller.probe()
  const listed = await (rpc === 'CreateVolume'
    ? listVolumes(controller, 'exact')
    : listSnapshots(controller, 'exact', (request as CsiRequest<typeof rpc>).secrets))
  return listed && new Set(listed.map(({ id }) => id))
}

/** Gives the whole list, or else undefined. A driver that is not ready may list less than it holds. */
async function everyPage<Entry>(
  controller: Service | undefined,
  capability: ControllerCapability,
  listing: Listing | undefined,
  read: (connection: Connection, page: PageRequest, timeoutMs: number) => Promise<Page<Entry>>,
): Promise<Entry[] | undefined> {
  if (!controller?.fingerprint.capabilities.includes(capability) || controller.fingerprint.problem) return undefined
  const { totalMs, attempts } = listing === 'quick' ? QUICK : PATIENT
  const deadline = realTime() + totalMs
  for (let attempt = 1; ; attempt++) {
    const pages = new Map<string, Entry[]>()
    let startingToken = ''
    try {
      while (!pages.has(startingToken)) {
        const page = await read(controller.connection, { maxEntries: 0, startingToken }, deadline - realTime())
        pages.set(startingToken, page.entries)
        startingToken = page.nextToken
      }
      return startingToken === '' ? [...pages.values()].flat() : undefined
    } catch (error) {
      if (!(error instanceof CsiError)) throw error
      if (attempt === attempts) return undefined
      await sleep(RETRY_PAUSE_MS)
    }
  }
}
