import { CsiError } from '../domain/plugins/grpc.ts'
import type { CsiCall, CsiClient } from './driver.ts'

/** Tells `observer` of each call once it has its answer. */
export function observed<Client extends CsiClient>(driver: Client, observer: (call: CsiCall) => void): Client {
  const call: CsiClient['call'] = async (target, rpc, request) => {
    const { plugin, volume, namespace } = target
    const report = (code: CsiCall['code']): void => observer({ rpc, plugin, volume, namespace, request, code })
    try {
      const response = await driver.call(target, rpc, request)
      report('OK')
      return response
    } catch (error) {
      if (error instanceof CsiError) report(error.code)
      throw error
    }
  }
  return { ...driver, call }
}
