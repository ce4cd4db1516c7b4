import { pathOnNode } from '../../cluster/claims/paths.ts'
import { hostPathOf } from '../../cluster/host-volumes/claims.ts'
import { jobOf } from '../../cluster/jobs/versions.ts'
import { labelledMounts } from '../../domain/jobs/selinux.ts'
import { allocationNotFound } from '../../domain/refusals/allocations.ts'
import { described, list, object, string } from '../../lang/shape/shape.ts'
import { management } from '../needs.ts'
import { hintHeader } from '../reply/hint.ts'
import { route, type Resource } from '../route.ts'

const mountShape = object(
  {
    task: string,
    source: string,
    destination: string,
    options: described(string, 'Empty for a writable mount without a label', 'ro,z'),
  },
  'Mount',
)

export const mountControls: Resource = {
  name: 'Control: mounts',
  description: "What an allocation's tasks would mount.",
  routes: [
    route({
      method: 'GET',
      url: '/_mock/allocations/:id/mounts',
      name: 'listMounts',
      summary: "List the mounts of an allocation's tasks",
      description:
        "Binds from the driver's config, CSI and host volumes, and a plugin's own mounts, with the node's SELinux label.",
      needs: management,
      reply: list(mountShape),
      handle({ cluster, world, param }) {
        const { store, quirks } = cluster
        const allocation = store.allocations.get(param('id'))
        if (!allocation) throw allocationNotFound()
        const host = { label: store.nodes.get(allocation.nodeId)?.selinuxLabel, quirks }
        const group = jobOf(store, allocation).TaskGroups.find(({ Name }) => Name === allocation.group)
        const mounts = group?.Tasks.flatMap((task) =>
          labelledMounts(task, group, host, (volume) =>
            volume.Type === 'host'
              ? hostPathOf(store, allocation, volume)
              : pathOnNode(store, world.driver, allocation, volume),
          ),
        )
        return { headers: hintHeader(allocation.hint), body: mounts ?? [] }
      },
    }),
  ],
}
