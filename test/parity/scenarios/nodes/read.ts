import { scenario } from '../../harness/scenario.ts'

const NOBODY = '00000000-0000-4000-8000-00000000dead'
const hostFacts = ['Attributes', 'CgroupParent', 'ComputedClass', 'Drivers', 'NodeResources']
const names = (nodes: any[]) => nodes.map(({ Name }) => Name).sort()

/** The fields of a value and their types, without the values, which describe the machine. */
function outline(value: any): unknown {
  if (value === null || typeof value !== 'object') return value === null ? null : typeof value
  if (Array.isArray(value)) return [outline(value.at(-1))]
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, outline(item)]))
}

export default scenario({ nodes: 2 }, async (nomad) => {
  const { json: nodes } = await nomad.step('list', 'GET /v1/nodes', { hostFacts, unordered: true })
  const { ID } = nodes.find(({ Name }: any) => Name === 'node-2')
  await nomad.step('with resources', `GET /v1/nodes?resources=true&os=true&prefix=${ID}`, { hostFacts })
  const { json: node } = await nomad.step('read', `GET /v1/node/${ID}`, { hostFacts })
  nomad.note('its resources', outline(node.NodeResources))
  nomad.note('its exec driver', node.Drivers.exec)
  nomad.note('its version and kernel', [node.Attributes['nomad.version'], node.Attributes['kernel.name']])
  nomad.note('read in capitals', (await nomad.call(`GET /v1/node/${ID.toUpperCase()}`)).Name)
  await nomad.step('its allocations', `GET /v1/node/${ID}/allocations`, {
    pick: (all) => all.map(({ Name, Job, NodeName }: any) => [Name, Job.ID, NodeName]),
  })

  const page = await nomad.send('GET /v1/nodes?per_page=1&reverse=true')
  const next = await nomad.call(`GET /v1/nodes?next_token=${page.headers['x-nomad-nexttoken']}`)
  const ids = nodes.map((each: any) => each.ID)
  nomad.note('pages go by ID, and ignore reverse', [page.json[0].ID, next[0].ID].join() === ids.toSorted().join())
  nomad.note('by the start of an ID', names(await nomad.call(`GET /v1/nodes?prefix=${ID.slice(0, 8)}`)))
  for (const filter of [
    'Name == "node-1"',
    'Attributes["kernel.name"] == linux',
    'sim in CSINodePlugins',
    'Version == x',
  ]) {
    await nomad.step(filter, `GET /v1/nodes?filter=${encodeURIComponent(filter)}`, { pick: names })
  }
  for (const query of ['prefix=abc', 'prefix=zz', 'prefix=00000000', 'resources=x', 'os=x']) {
    await nomad.step(query, `GET /v1/nodes?${query}`)
  }
  for (const path of ['', 'x', 'z'.repeat(36), NOBODY, `${ID}/x`, 'x/allocations', `${ID}/drain`, `${ID}/purge`]) {
    await nomad.step('no such node or route', `GET /v1/node/${path}`)
  }
  // Only the rig's first node measures its tasks.
  const [allocation] = await nomad.call(
    `GET /v1/node/${nodes.find(({ Name }: any) => Name === 'node-1').ID}/allocations`,
  )
  await nomad.step('its usage', `GET /v1/client/stats?node_id=${ID}`, { pick: outline })
  const usage = `GET /v1/client/allocation/${allocation.ID}/stats`
  await nomad.until('the first measurement', async () => (await nomad.call(usage)).Tasks.plugin)
  await nomad.step("an allocation's usage", usage, {
    pick: ({ Tasks, ...total }) => [outline(total), Object.keys(Tasks)],
  })
  await nomad.step('its checks', `GET /v1/client/allocation/${allocation.ID}/checks`)
  for (const id of [NOBODY, 'x']) {
    await nomad.step('the usage of no node', `GET /v1/client/stats?node_id=${id}`)
    await nomad.step('the usage of no allocation', `GET /v1/client/allocation/${id}/stats`)
  }
  await nomad.step('node pools', 'GET /v1/node/pools', {
    pick: names,
  })
  for (const path of ['nodes', `node/${ID}`]) await nomad.step('a wrong method', `PUT /v1/${path}`)
})
