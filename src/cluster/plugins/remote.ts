// Nomad's side of a plugin that is a real driver: the jobs that stand for it, and its instances.
import { isDeepStrictEqual } from 'node:util'
import type { Job } from '../../domain/jobs/job.ts'
import type { PluginInstance } from '../../domain/plugins/plugin.ts'
import type { RemotePlugin } from '../../domain/plugins/remote.ts'
import type { Endpoint, Fingerprint } from '../../driver/csi.ts'
import type { Cluster } from '../cluster.ts'
import { endpointOf, saveInstances } from './instances.ts'
import { deletePlugin, pluginJob, runPlugin } from './managed.ts'

/** Tells these jobs from those of a simulated plugin. */
const MARK = { driver: 'real' }

/** A real driver's node plugins run where a socket was named, and its one controller anywhere. */
export function putRemotePlugin(cluster: Cluster, { id, controller, nodes }: RemotePlugin): Promise<void> {
  const [names, sockets] = [Object.keys(nodes), Object.values(nodes)]
  const pattern = `^(${names.map((name) => name.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&')).join('|')})$`
  const onItsNodes = {
    Meta: MARK,
    Constraints: [{ LTarget: '${node.unique.name}', Operand: 'regexp', RTarget: pattern }],
  }
  const jobs: Job[] = isDeepStrictEqual(sockets, [controller])
    ? [pluginJob(cluster, id, 'monolith', '{}', onItsNodes)]
    : [
        ...(controller ? [pluginJob(cluster, id, 'controller', '{}', { Meta: MARK, Type: 'service' })] : []),
        ...(names.length > 0 ? [pluginJob(cluster, id, 'node', '{}', onItsNodes)] : []),
      ]
  return runPlugin(cluster, id, jobs)
}

/** For a kept store. A driver whose socket is no longer named is gone, and the simulated plugin must not pose as it. */
export function removeOtherRemotePlugins(cluster: Cluster, named: readonly RemotePlugin[]): void {
  const { jobs, plugins } = cluster.store
  for (const plugin of plugins.list().filter(({ id }) => !named.some((remote) => remote.id === id))) {
    const wasRemote = plugin.jobs.some(({ namespace, id }) => isDeepStrictEqual(jobs.get(namespace, id)?.Meta, MARK))
    if (wasRemote) deletePlugin(cluster, plugin.id)
  }
}

/** Stores what has changed since the driver's last probe. What a test has reported of a node stays until then. */
export function refreshInstances(cluster: Cluster, id: string, read: (at: Endpoint) => Fingerprint | undefined): void {
  const gist = ({ problem, provider, version, capabilities }: Fingerprint | PluginInstance): string =>
    JSON.stringify([problem, provider, version, capabilities])
  const changed = cluster.store.instances.running(id).flatMap((instance) => {
    const fingerprint = read(endpointOf(instance))
    if (!fingerprint || gist(fingerprint) === gist(instance)) return []
    const { failures: _, ...facts } = fingerprint
    return [{ ...instance, ...facts, healthy: !facts.problem, updateTime: cluster.clock.now() }]
  })
  saveInstances(cluster, changed)
}
