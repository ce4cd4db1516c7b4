// Usage: tsx test/reference/up.ts [--acl] [--nodes N]. Keeps a real Nomad up to try requests on, until SIGINT or SIGTERM.
import { parseArgs } from 'node:util'
import { startCluster } from './cluster.ts'

const { values } = parseArgs({ options: { acl: { type: 'boolean' }, nodes: { type: 'string', default: '1' } } })
const cluster = await startCluster({ acl: values.acl, nodes: Number(values.nodes) })
console.log(`export NOMAD_ADDR=${cluster.address}${cluster.token ? ` NOMAD_TOKEN=${cluster.token}` : ''}`)
console.log(`# stop with: kill ${process.pid}`)
