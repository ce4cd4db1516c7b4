// Each preset does its duty, with writes that take effect. The matrix shows all that it may not do.
import { presetRules, type Preset } from '../../../../src/domain/acl/presets.ts'
import { tokenWith } from '../../../support/acl.ts'
import { claimJob, pluginJob } from '../../../support/jobs.ts'
import { volumeBody } from '../../../support/volumes.ts'
import { scenario } from '../../harness/scenario.ts'
import type { Request } from './_requests.ts'

const READS: Request[] = [
  ['GET /v1/volumes?type=csi'],
  ['GET /v1/volume/csi/db?'],
  ['GET /v1/volumes/snapshot?plugin_id=sim'],
  ['GET /v1/volumes/external?plugin_id=sim'],
  ['GET /v1/plugins?type=csi'],
  ['GET /v1/plugin/csi/sim?'],
]

const DUTIES: Record<Preset, Request[]> = {
  'csi-provisioner': [
    ['PUT /v1/volume/csi/db/create?', volumeBody('db')],
    ['PUT /v1/volumes/snapshot?', { Snapshots: [{ SourceVolumeID: 'db', Name: 'nightly' }] }],
    ['DELETE /v1/volumes/snapshot?plugin_id=sim&snapshot_id=snap-nightly'],
    ['DELETE /v1/volume/csi/db?'],
    ['PUT /v1/volume/csi/db?', volumeBody('db', { ExternalID: 'vol-db' })],
    ['PUT /v1/volume/csi/scratch/create?', volumeBody('scratch')],
    ['DELETE /v1/volume/csi/scratch/delete?'],
    ...READS,
  ],
  // Over HTTP, Nomad claims only through a job. The preset has the volume's share of that, so the job's is added below.
  'csi-attacher': READS,
  'csi-registrar': [
    ['PUT /v1/jobs?', pluginJob('extra')],
    ['GET /v1/plugin/csi/extra?'],
    ['DELETE /v1/job/plugin-extra-monolith?'],
    ['DELETE /v1/job/plugin-extra-monolith?purge=true'],
  ],
  'csi-viewer': READS,
}

export default scenario({ acl: true }, async (nomad) => {
  await nomad.call('PUT /v1/namespace', { Name: 'apps' })

  async function perform(title: string, rules: string[], requests: Request[]) {
    const { SecretID: token } = await tokenWith(nomad, title, ...rules)
    const statuses = []
    for (const [line, body] of requests) {
      statuses.push(`${(await nomad.send(`${line}&namespace=apps`, { body, token })).status} ${line}`)
    }
    nomad.note(title, { Rules: rules, Statuses: statuses })
  }

  for (const [preset, duty] of Object.entries(DUTIES))
    await perform(preset, [presetRules(preset as Preset, 'apps')], duty)
  const runsJobs = 'namespace "apps" { capabilities = ["register-job"] }'
  const claim: Request[] = [['PUT /v1/jobs?', claimJob('web', 'db')]]
  await perform('jobs-alone', [runsJobs], claim)
  await perform('jobs-and-attacher', [runsJobs, presetRules('csi-attacher', 'apps')], claim)
})
