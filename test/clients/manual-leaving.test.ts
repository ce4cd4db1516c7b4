// The manual's examples of a slow stop, a drain and a silent node, cut out of the pages and run.
import t from 'tap'
import { startClaimWorld } from '../support/claims.ts'
import { claimJob } from '../support/jobs.ts'
import { evaluate, example, shell } from '../support/manual.ts'

t.test('tasks.md and nodes.md', async (t) => {
  const nomad = await startClaimWorld(t, { scenario: { volumes: [{ id: 'db' }] } })
  const { Job } = claimJob('db', 'db')
  Job.TaskGroups[0].Disconnect = { LostAfter: 3600e9, Replace: false }
  Job.TaskGroups[0].Tasks[0].KillTimeout = 30e9
  await nomad.call('PUT /v1/jobs', { Job })

  await evaluate(example('nodes', 'lost_after'), { nomad })
  t.match((await nomad.send('GET /v1/job/db/allocations')).text, 'Client reconnected')
  await shell(example('nodes', 'node drain'), nomad.env)
  t.same(await nomad.attachments(), ['db@node-2'])
  await evaluate(example('tasks', 'stopsAfter'), { nomad })
  t.same([await nomad.statuses('db'), await nomad.attachments()], [['complete', 'complete'], []])
})
