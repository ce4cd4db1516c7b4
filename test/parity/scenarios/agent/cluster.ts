import { scenario } from '../../harness/scenario.ts'

const hostFacts = ['Port', 'Tags.port', 'Tags.revision']
const PATHS = ['status/leader', 'status/peers', 'regions', 'agent/health', 'agent/members', 'agent/servers']

function essentials({ config, member, stats }: any) {
  const { ACL, Datacenter, NodeName, Region, Version, Server, Client, UI } = config
  return {
    config: [
      ACL,
      Datacenter,
      NodeName,
      Region,
      Version.Version,
      Server.Enabled,
      Client.Enabled,
      Object.keys(UI).length > 0,
    ],
    member,
    stats: [Object.keys(stats).sort(), stats.nomad, stats.client.node_id, stats.raft.state],
  }
}

export default scenario({}, async (nomad) => {
  for (const path of PATHS) await nomad.step(path, `GET /v1/${path}`, { hostFacts })
  await nomad.step('agent/self', 'GET /v1/agent/self', { hostFacts, pick: essentials })
  for (const query of ['type=server', 'type=client&type=server', 'type=x']) {
    await nomad.step(`health of ${query}`, `GET /v1/agent/health?${query}`)
  }
  await nomad.step('the leader of an unknown region', 'GET /v1/status/leader?region=x')
  await nomad.step('regions are the same from any', 'GET /v1/regions?region=x')
  await nomad.step('so are members', 'GET /v1/agent/members?region=x', { hostFacts })
  for (const path of ['status/peers', 'regions', 'agent/health', 'agent/members'])
    await nomad.step('a bad index', `GET /v1/${path}?index=x`)
  for (const path of ['status/leader', 'regions', 'agent/health', 'agent/self', 'agent/members']) {
    await nomad.step('a wrong method', `PUT /v1/${path}`)
  }
})
