import type { Quirk } from '../../../src/domain/quirks.ts'
import { startServer } from '../../../src/http/server.ts'
import { call } from '../../support/http.ts'
import { ROOT_TOKEN, type CsiCall, type Needs, type Target } from './target.ts'

const ACCESS_CODES: Record<string, number> = {
  'single-node-writer': 1,
  'single-node-reader-only': 2,
  'multi-node-reader-only': 3,
  'multi-node-single-writer': 4,
  'multi-node-multi-writer': 5,
}

export async function startEmulator({ acl = false, nodes = 1, setups = {}, quirks = [] }: Needs = {}): Promise<Target> {
  const token = acl ? ROOT_TOKEN : undefined
  const calls: CsiCall[] = []
  const server = await startServer({
    acl,
    nodes,
    quirks: quirks as Quirk[],
    rootToken: token,
    port: 0,
    onCsiCall: ({ rpc, plugin, request }) => calls.push({ rpc, plugin, request: asOnTheWire(rpc, request) }),
  })
  const endpoint = { address: server.address, token }
  for (const [name, setup] of Object.entries(setups)) await call(endpoint, `PUT /_mock/nodes/${name}`, setup)
  return {
    ...endpoint,
    isReal: false,
    calls: () => calls,
    async setFaults(faults) {
      await call(endpoint, 'DELETE /_mock/faults')
      for (const fault of faults) await call(endpoint, 'POST /_mock/faults', fault)
    },
    setNodeStatus: (name, status) => call(endpoint, `PUT /_mock/nodes/${name}`, { status }),
    setHeartbeats: (name, areSent) =>
      call(endpoint, `PUT /_mock/nodes/${name}`, { status: areSent ? 'ready' : 'down' }),
    close: () => server.close(),
  }
}

/** A request to the emulator's driver, in the field names of test/reference/csi.proto. */
function asOnTheWire(rpc: string, request: any) {
  const { range, source, topologies } = request
  const zonesOf = (maps?: unknown[]) => maps?.map((segments) => ({ segments }))
  const hasSize = range && (range.requiredBytes || range.limitBytes)
  return {
    [rpc === 'CreateSnapshot' ? 'volume' : 'id']: request.volumeId ?? request.snapshotId,
    name: request.name,
    node: request.nodeId,
    size: hasSize && { min: range.requiredBytes, max: range.limitBytes },
    use: request.capability && useOf(request.capability),
    uses: request.capabilities?.map(useOf),
    source: source && sourceOf(source),
    zones: rpc === 'CreateVolume' && {
      required: zonesOf(topologies?.required),
      preferred: zonesOf(topologies?.preferred),
    },
    parameters: request.parameters,
    context: request.context,
    publishContext: request.publishContext,
    secrets: request.secrets?.reveal(),
    readonly: request.readonly,
    path: request.targetPath ?? request.volumePath,
    [rpc === 'NodeUnstageVolume' ? 'path' : 'stagingPath']: request.stagingPath,
    limit: request.maxEntries,
    from: request.startingToken,
  }
}

function sourceOf({ snapshotId, volumeId }: { snapshotId: string; volumeId: string }) {
  if (volumeId) return { volume: { id: volumeId } }
  return snapshotId && { snapshot: { id: snapshotId } }
}

function useOf({ accessMode, attachmentMode, mountOptions }: any) {
  const access = { code: ACCESS_CODES[accessMode] }
  if (attachmentMode === 'block-device') return { access, block: {} }
  return { access, mount: { fsType: mountOptions?.fsType, flags: mountOptions?.flags?.reveal() } }
}
