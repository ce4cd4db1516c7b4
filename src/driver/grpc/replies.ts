// What a real driver's reply must hold before Nomad's records can be built on it.
import type { Rpc } from '../../domain/plugins/grpc.ts'
import type { Int64 } from '../../lang/int64.ts'
import type { CsiResponse, Page } from '../csi.ts'

type Flaw<T> = (reply: T) => string | undefined

const sized: Flaw<{ bytes: Int64 }> = ({ bytes }) => (bytes < 0 ? 'has a negative size' : undefined)
const named: Flaw<{ id: string; bytes: Int64 }> = (entry) => (entry.id ? sized(entry) : 'has no ID')
const allNamed: Flaw<Page<{ id: string; bytes: Int64 }>> = ({ entries }) => entries.map(named).find(Boolean)

const FLAWS: { [R in Rpc]?: Flaw<CsiResponse<R>> } = {
  CreateVolume: named,
  CreateSnapshot: named,
  ListVolumes: allNamed,
  ListSnapshots: allNamed,
  ControllerExpandVolume: sized,
}

export function flawOf<R extends Rpc>(rpc: R, reply: CsiResponse<R>): string | undefined {
  return FLAWS[rpc]?.(reply)
}
