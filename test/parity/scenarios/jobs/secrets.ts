import { pluginJob } from '../../../support/jobs.ts'
import { scenario } from '../../harness/scenario.ts'
import { idleJob, register } from './_jobs.ts'

const because = "a plugin's required secrets are never shown"
const simulation = ({ TaskGroups }: any) => TaskGroups[0].Tasks[0].Env.CSI_SIM
const REDACTED = '{"maxVolumes":2,"requiredSecrets":{"password":"[REDACTED]"}}'

export default scenario({}, async (nomad) => {
  const sim = { maxVolumes: 2, requiredSecrets: { password: 'hunter2' } }
  const job = pluginJob('locked', { type: 'node', sim })
  const path = `/v1/job/${job.Job.ID}`
  await register(nomad, { ...job, Submission: { Format: 'json', Source: JSON.stringify(sim) } })

  const differs = { because, body: REDACTED }
  const { json: Job } = await nomad.step('the job', `GET ${path}`, { pick: simulation, differs })
  await nomad.step('its versions', `GET ${path}/versions`, { pick: ({ Versions }) => simulation(Versions[0]), differs })
  await nomad.step('its source', `GET ${path}/submission?version=0`, { differs: { because, status: 404 } })
  const [{ ID, NodeID }] = await nomad.call(`GET ${path}/allocations`)
  await nomad.step('its allocation', `GET /v1/allocation/${ID}`, { pick: (found) => simulation(found.Job), differs })
  await nomad.step("its node's allocations", `GET /v1/node/${NodeID}/allocations`, {
    pick: (all) => simulation(all.find((found: any) => found.ID === ID).Job),
    differs,
  })
  await nomad.step(
    'a filter on the secret',
    `GET /v1/jobs?filter=${encodeURIComponent('TaskGroups.0.Tasks.0.Env.CSI_SIM contains hunter2')}`,
    {
      pick: (jobs) => jobs.length,
      differs: { because, body: 0 },
    },
  )
  await register(nomad, { Job })
  await nomad.step('read and submitted again, it is the same job', `GET ${path}`, { pick: ({ Version }) => Version })

  const plugin = {
    CSIPluginConfig: { ID: 'broken', Type: 'node' },
    Env: { CSI_SIM: '{"requiredSecrets":{"a":hunter2}}' },
  }
  await nomad.step('options that no plugin could read', 'PUT /v1/jobs', {
    body: idleJob('broken', { task: plugin }),
    differs: {
      because: 'malformed input gets 400',
      status: 400,
      text: 'invalid CSI_SIM in task "t": it is not valid JSON',
    },
  })
  await nomad.step('a job that uses Vault', 'PUT /v1/jobs', {
    body: idleJob('vault', { task: { Vault: { Role: 'app' } } }),
    differs: { because: 'the emulator stands for a cluster that has Vault', status: 200 },
  })
})
