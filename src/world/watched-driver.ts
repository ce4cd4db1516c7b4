import { CsiError, FINGERPRINT_RPCS, type GrpcCode, type Rpc } from '../domain/plugins/grpc.ts'
import type { CsiRequest, Driver } from '../driver/csi.ts'
import { callErrorOf, type Faults } from './faults.ts'
import type { JournalCall } from './journal.ts'

export interface CsiCall {
  rpc: Rpc
  plugin: string
  request: CsiRequest<Rpc>
  code: GrpcCode | 'OK'
}

/** Puts the injected faults in front of a driver. */
export function withFaults(driver: Driver, faults: Faults): Driver {
  return {
    ...driver,
    launch(endpoint, options) {
      const fingerprint = driver.launch(endpoint, options)
      for (const rpc of FINGERPRINT_RPCS) {
        const failure = faults.strikeCall(endpoint.plugin, rpc)?.failure
        if (failure) fingerprint.failures[rpc] = callErrorOf(failure).message
      }
      return fingerprint
    },
    async call(endpoint, rpc, request) {
      const strike = faults.strikeCall(endpoint.plugin, rpc)
      if (strike) await faults.delay(strike)
      if (strike?.failure) throw callErrorOf(strike.failure)
      return driver.call(endpoint, rpc, request)
    },
  }
}

/** Tells `observer` of each call once it has its answer. */
export function observed(driver: Driver, observer: (call: CsiCall) => void): Driver {
  return {
    ...driver,
    async call(endpoint, rpc, request) {
      const report = (code: CsiCall['code']): void => observer({ rpc, plugin: endpoint.plugin, request, code })
      try {
        const response = await driver.call(endpoint, rpc, request)
        report('OK')
        return response
      } catch (error) {
        if (error instanceof CsiError) report(error.code)
        throw error
      }
    },
  }
}

export function journalCallOf({ rpc, plugin, code, request }: CsiCall): JournalCall {
  return { rpc, plugin, code, secretKeys: 'secrets' in request ? request.secrets.keys() : [] }
}
