import { scenario } from '../../harness/scenario.ts'
import { eventsIn, follow, outline } from './_events.ts'
import { addToken, addVolume, capabilityIn, MISSING_ID } from './_world.ts'

const POLICIES = {
  'read-job': capabilityIn('default', 'read-job'),
  'read-volume': capabilityIn('default', 'csi-read-volume'),
  'list-volume': capabilityIn('default', 'csi-list-volume'),
  everywhere: capabilityIn('*', 'csi-read-volume'),
  node: 'node { policy = "read" }',
  plugin: 'plugin { policy = "read" }',
}
const QUERIES = [
  ...['CSIVolume', 'CSIPlugin', 'Job', 'Allocation', 'Evaluation', 'Deployment', 'Node', 'ACLToken', 'Nope', '*'],
  ...['Job&topic=Node', 'CSIVolume&namespace=*', 'CSIVolume&namespace=other'],
].map((topic) => `topic=${topic}`)

export default scenario({ acl: true }, async (nomad) => {
  await addVolume(nomad, 'db')
  const tokens: Record<string, string | null> = { nobody: null, unknown: MISSING_ID }
  for (const [name, rules] of Object.entries(POLICIES)) tokens[name] = (await addToken(nomad, name, rules)).SecretID

  // A refused stream is a 200 that never sends a heartbeat.
  for (const [name, token] of Object.entries(tokens)) {
    const streams = []
    for (const query of QUERIES) streams.push(await follow(nomad, `${name} asks`, query, { token }))
    const lines = await Promise.all(streams.map((stream) => stream.lines()))
    const allowed = QUERIES.filter((_, at) => lines[at].length > 0)
    nomad.note(`${name} may follow`, allowed)
    for (const stream of streams) stream.close()
  }

  const rules = capabilityIn('default', 'csi-read-volume')
  const changes: Record<string, (token: any) => Promise<unknown>> = {
    revoked: ({ AccessorID }) => nomad.call(`DELETE /v1/acl/token/${AccessorID}`),
    narrowed: ({ Name }) => nomad.call(`PUT /v1/acl/policy/${Name}`, { Name, Rules: POLICIES.node }),
    widened: ({ Name }) => nomad.call(`PUT /v1/acl/policy/${Name}`, { Name, Rules: `${rules}\n${POLICIES.node}` }),
    orphaned: ({ Name }) => nomad.call(`DELETE /v1/acl/policy/${Name}`),
  }
  for (const [name, change] of Object.entries(changes)) {
    const token = await addToken(nomad, name, rules)
    const stream = await follow(nomad, `a token to be ${name}`, 'topic=CSIVolume', { token: token.SecretID })
    await stream.lines()
    await change(token)
    await addVolume(nomad, name)
    nomad.note('then hears', outline(await stream.lines()))
    stream.close()
  }

  const stream = await follow(nomad, 'ACL events', 'topic=ACLToken&topic=ACLPolicy&topic=ACLRole')
  await stream.lines()
  const { AccessorID } = await addToken(nomad, 'brief', POLICIES.node)
  const { ID } = await nomad.call('PUT /v1/acl/role', { Name: 'brief', Policies: [{ Name: 'brief' }] })
  for (const path of [`token/${AccessorID}`, `role/${ID}`, 'policy/brief']) await nomad.call(`DELETE /v1/acl/${path}`)
  const events = eventsIn(await stream.lines())
  nomad.note('of a token, a role and a policy', events, { mask: [[/^[\w+/]{43}=$/, '<hash>']] })
  stream.close()
})
