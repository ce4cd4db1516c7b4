// A node's host volume plugins. They are programs and know no CSI, but they are asked in its words, so that faults and
// the journal of calls reach them too. None touches a file, and none keeps anything.
import type { Rpc } from '../domain/plugins/grpc.ts'
import type { CallTarget, CsiRequest, CsiResponse } from './csi.ts'
import type { Driver } from './driver.ts'

type Answers = { [R in Rpc]?: (request: CsiRequest<R>, plugin: NonNullable<CallTarget['host']>) => CsiResponse<R> }

const ANSWERS: Answers = {
  CreateVolume: ({ name, range, source }, { capacity = range.requiredBytes }) => ({
    id: name,
    bytes: capacity,
    source,
    topologies: [],
    context: {},
  }),
  ValidateVolumeCapabilities: ({ capabilities }) => ({ confirmed: capabilities }),
  DeleteVolume: () => {},
}

export function withHostPlugins(driver: Driver): Driver {
  return {
    ...driver,
    call(target, rpc, request) {
      const answer = ANSWERS[rpc]
      return target.host && answer ? Promise.resolve(answer(request, target.host)) : driver.call(target, rpc, request)
    },
  }
}
