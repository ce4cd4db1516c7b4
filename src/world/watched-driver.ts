import { FINGERPRINT_RPCS } from '../domain/plugins/grpc.ts'
import type { Driver } from '../driver/driver.ts'
import { callErrorOf, type Faults } from './faults.ts'

/** Puts the injected faults in front of a driver. */
export function withFaults(driver: Driver, faults: Faults): Driver {
  return {
    ...driver,
    async launch(endpoint, options) {
      const fingerprint = await driver.launch(endpoint, options)
      for (const rpc of FINGERPRINT_RPCS) {
        const effect = faults.strikeCall(endpoint.plugin, rpc)
        const failure = effect && (await faults.undergo(effect))
        if (failure) fingerprint.failures[rpc] = callErrorOf(failure).message
      }
      return fingerprint
    },
    async call(target, rpc, request) {
      const effect = faults.strikeCall(target.plugin, rpc, target.volume)
      const failure = effect && (await faults.undergo(effect))
      if (!failure) return driver.call(target, rpc, request)
      if (failure.takesEffect) await driver.call(target, rpc, request)
      throw callErrorOf(failure)
    },
  }
}
