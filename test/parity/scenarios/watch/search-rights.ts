import { scenario } from '../../harness/scenario.ts'
import { addNamespaces, addToken, addVolume, capabilityIn, runJob } from './_world.ts'

const CAPABILITIES = [
  ...['list-jobs', 'read-job', 'csi-list-volume', 'csi-read-volume', 'csi-mount-volume'],
  ...['list-scaling-policies', 'host-volume-read'],
]
const POLICIES = {
  ...Object.fromEntries(CAPABILITIES.map((capability) => [capability, capabilityIn('team', capability)])),
  elsewhere: capabilityIn('other', 'read-job'),
  node: 'node { policy = "read" }',
  'plugin-list': 'plugin { policy = "list" }',
  'plugin-read': 'plugin { policy = "read" }',
}
const CONTEXTS = ['all', 'volumes', 'plugins', 'jobs', 'allocs', 'nodes', 'namespaces', 'scaling_policy']

export default scenario({ acl: true }, async (nomad) => {
  await addNamespaces(nomad, 'team', 'other')
  await addVolume(nomad, 'simple', { Namespace: 'team' })
  await addVolume(nomad, 'similar', { Namespace: 'other' })
  await runJob(nomad, 'simmer', 'team')

  const tokens: Record<string, string | null> = { nobody: null, unknown: '00000000-0000-4000-8000-00000000dead' }
  for (const [name, rules] of Object.entries(POLICIES)) tokens[name] = (await addToken(nomad, name, rules)).SecretID

  for (const [name, token] of Object.entries(tokens)) {
    for (const Context of CONTEXTS) {
      await nomad.step(`${name}: ${Context}`, 'POST /v1/search?namespace=team', { token, body: { Context } })
    }
    for (const Context of ['all', 'jobs']) {
      const body = { Context, Text: 'sim' }
      await nomad.step(`${name}: fuzzy ${Context}`, 'POST /v1/search/fuzzy?namespace=team', { token, body })
    }
  }

  for (const name of ['nobody', 'node', 'plugin-list', 'plugin-read', 'csi-mount-volume']) {
    for (const Context of ['all', 'jobs', 'volumes']) {
      const options = { token: tokens[name], body: { Context, Text: 'sim' } }
      await nomad.step(`${name}: ${Context} everywhere`, 'POST /v1/search?namespace=*', options)
      await nomad.step(`${name}: fuzzy ${Context} everywhere`, 'POST /v1/search/fuzzy?namespace=*', options)
    }
  }

  const token = tokens['read-job']
  const body = { Context: 'jobs', Text: 'sim' }
  await nomad.step('fuzzy jobs everywhere', 'POST /v1/search/fuzzy?namespace=*', { token, body })
})
