// A driver on a socket of its own, whose every answer a test can replace. Its messages are those of proto/csi.proto.
import type { Test } from 'tap'
import { answersOf } from '../../src/driver/grpc/served-plugin.ts'
import { serveCsi, type Answer } from '../../src/driver/grpc/server.ts'
import { simulatedDriver } from '../../src/driver/simulated/driver.ts'
import { Clock } from '../../src/runtime/clock.ts'
import { openPluginStorage } from '../../src/store/plugin-storage.ts'
import { scratch } from './world.ts'

export async function startDriver(t: Test, node = 'machine-1') {
  const socket = scratch(t)('csi.sock')
  const storage = openPluginStorage()
  const driver = simulatedDriver(storage, new Clock())
  const endpoint = { plugin: 'sim', id: node }
  const fingerprint = await driver.launch(endpoint, { node })
  const usual = answersOf({ driver, endpoint, options: {}, fingerprint, localPath: (path) => path })

  const overrides: Record<string, ((request: any) => unknown) | undefined> = {}
  const calls: { rpc: string; request: any }[] = []
  const answer: Answer = async (rpc, request) => {
    if (!/^(Probe|Get|List|ControllerGet|NodeGet)/.test(rpc)) calls.push({ rpc, request })
    return overrides[rpc] ? overrides[rpc](request) : usual(rpc, request)
  }
  let stop = await serveCsi(socket, answer)
  t.teardown(() => stop())

  return {
    socket,
    overrides,
    calls,
    /** Makes a call without the emulator, or any override. */
    usual,
    disks: async () => (await driver.volumes('sim')).map(({ id, nodes }) => [id, ...nodes].join('@')),
    snapshots: async () => (await driver.snapshots('sim', -1)).map(({ id }) => id),
    stop: () => stop(),
    restart: async () => void (stop = await serveCsi(socket, answer)),
  }
}
