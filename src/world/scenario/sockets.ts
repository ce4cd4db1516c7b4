// The plugins of a scenario that are real drivers.
import type { RemotePlugin } from '../../domain/plugins/remote.ts'
import { socketPath } from '../../domain/plugins/socket.ts'
import { check, ShapeError, type Path } from '../../lang/shape/check.ts'
import { bool, converted, object, optional, record, string, type Of } from '../../lang/shape/shape.ts'

export const socketsShape = object({
  controller: optional(string, "The socket of a real driver's controller, such as unix:///tmp/csi.sock"),
  nodes: optional(record(string), "The socket of a real driver's node plugin, by the node's name"),
  disposable: optional(bool, 'Lets a reset unmount and delete what the emulator made in a real driver'),
})

/** Gives nothing for a simulated plugin. Paths are relative to `folder`. Throws a `ShapeError`. */
export function remotePluginOf(
  { id, controller, nodes = {}, disposable, ...options }: { id: string } & Of<typeof socketsShape>,
  folder: string,
  path: Path,
): RemotePlugin | undefined {
  if (controller === undefined && Object.keys(nodes).length === 0) {
    if (disposable !== undefined) throw new ShapeError(path, 'a real driver needs "controller" or "nodes"')
    return undefined
  }
  const [option] = Object.keys(options)
  if (option) throw new ShapeError([...path, option], 'a real driver takes no option of the simulated plugin')
  const socket = converted(string, (address) => socketPath(address, folder))
  const sockets = check(object({ controller: optional(socket), nodes: record(socket) }), { controller, nodes }, path)
  return { id, controller: sockets.controller, nodes: sockets.nodes, disposable: disposable ?? false }
}
