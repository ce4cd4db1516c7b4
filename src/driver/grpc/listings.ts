// All that a real driver's storage holds, for the emulator's own use: the dashboard, leaks, and what a reset must spare.
import { CsiError } from '../../domain/plugins/grpc.ts'
import type { ControllerCapability } from '../../domain/plugins/capabilities.ts'
import type { AttachedVolume, Snapshot } from '../../domain/plugins/storage.ts'
import { Secrets } from '../../domain/secrets.ts'
import { realTime } from '../../runtime/clock.ts'
import type { Page, PageRequest } from '../csi.ts'
import type { Connection } from './connection.ts'
import type { Service } from './service.ts'

// For all pages together, so that neither a driver that hangs nor pages without end hold up a reply for long.
const PATIENCE_MS = 2000

export function listVolumes(controller: Service | undefined): Promise<AttachedVolume[] | undefined> {
  return everyPage(controller, 'LIST_VOLUMES', (connection, page, ms) => connection.call('ListVolumes', page, ms))
}

export function listSnapshots(controller: Service | undefined): Promise<Snapshot[] | undefined> {
  return everyPage(controller, 'LIST_SNAPSHOTS', (connection, page, ms) =>
    connection.call('ListSnapshots', { ...page, secrets: Secrets.NONE }, ms),
  )
}

/** Gives nothing if the driver cannot tell, or does not. */
async function everyPage<Entry>(
  controller: Service | undefined,
  capability: ControllerCapability,
  read: (connection: Connection, page: PageRequest, timeoutMs: number) => Promise<Page<Entry>>,
): Promise<Entry[] | undefined> {
  if (!controller?.fingerprint.capabilities.includes(capability) || controller.fingerprint.problem) return undefined
  const deadline = realTime() + PATIENCE_MS
  const pages = new Map<string, Entry[]>()
  try {
    for (let startingToken = ''; !pages.has(startingToken);) {
      const page = await read(controller.connection, { maxEntries: 0, startingToken }, deadline - realTime())
      pages.set(startingToken, page.entries)
      startingToken = page.nextToken
    }
    return [...pages.values()].flat()
  } catch (error) {
    if (error instanceof CsiError) return undefined
    throw error
  }
}
