// What a plugin expects as its job changes. Nomad forgets little: an ending allocation brings back its own version's count.
import { pluginJob, type PluginType } from '../../../support/jobs.ts'
import { scenario } from '../../harness/scenario.ts'

interface Version {
  Type?: string
  Count?: number
  plugin?: string
  role?: PluginType
  Env?: object
}
type Change = Version | 'stop' | 'purge'

/** The jobs of one group change side by side. */
const HISTORIES: Record<string, Change[]>[] = [
  {
    scaled: [{ Count: 1 }, { Count: 2 }, { Count: 1 }, 'stop', 'purge'],
    replaced: [{ Count: 2 }, { Count: 1, Env: { NEW: '1' } }],
    renamed: [{}, { plugin: 'renamed-2' }, 'stop', 'purge'],
    retyped: [{}, { Count: 2, role: 'node' }, {}, 'purge'],
  },
  {
    controller: [{ plugin: 'split' }, 'purge', { plugin: 'split' }],
    nodes: [
      { plugin: 'split', role: 'node', Type: 'system' },
      { plugin: 'split', role: 'node', Type: 'system' },
      'purge',
    ],
    sysbatch: [{ Type: 'sysbatch' }, 'stop', 'purge'],
  },
]

const SETTLING_MS = 30_000

function jobOf(ID: string, { Type = 'service', Count = 1, plugin = ID, role = 'controller', Env }: Version) {
  const { Job } = pluginJob(plugin, { type: role })
  const [group] = Job.TaskGroups
  Object.assign(group.Tasks[0].Env, Env)
  const Update = Type === 'sysbatch' ? null : { MaxParallel: 0 }
  const TaskGroups = [{ ...group, Count, Update, Constraints: [{ Operand: 'distinct_hosts', RTarget: 'true' }] }]
  return { Job: { ...Job, ID, Type, TaskGroups } }
}

const counts = ({ Allocations: _allocations, Controllers: _controllers, Nodes: _nodes, ...rest }: any) => rest

export default scenario({ nodes: 2 }, async (nomad) => {
  for (const histories of HISTORIES) {
    for (let turn = 0; ; turn++) {
      const changes = Object.entries(histories).flatMap(([id, all]) => (all[turn] ? [[id, all[turn]] as const] : []))
      if (changes.length === 0) break
      for (const [id, change] of changes) {
        if (typeof change === 'string') await nomad.call(`DELETE /v1/job/${id}?purge=${change === 'purge'}`)
        else await nomad.call('PUT /v1/jobs', jobOf(id, change))
      }
      await nomad.pause(SETTLING_MS)
      for (const [id, change] of changes) {
        const plugins = histories[id].flatMap((version) => (typeof version === 'string' ? [] : (version.plugin ?? id)))
        for (const plugin of new Set(plugins)) {
          // Under its old name, the plugin may be deleted and come back with its node's next report.
          const options = { pick: counts, races: plugin === 'renamed' }
          await nomad.step(`${id}: ${JSON.stringify(change)}`, `GET /v1/plugin/csi/${plugin}`, options)
        }
      }
    }
  }
})
