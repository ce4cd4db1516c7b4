import { scenario } from '../../harness/scenario.ts'
import { inOrder } from '../claims/_claims.ts'
import { idleJob, register } from '../jobs/_jobs.ts'
import { eventsIn, follow } from '../watch/_events.ts'
import { MANUAL, releaseOf, storyOf } from './_deployments.ts'

const NOBODY = '00000000-0000-4000-8000-00000000dead'
const WRITES = ['promote', 'fail', 'pause', 'allocation-health', 'unblock']

export default scenario({}, async (nomad) => {
  const stream = await follow(nomad, 'follow the job', 'topic=Deployment:web')
  const web = storyOf(nomad, 'web')
  const { EvalID } = await register(nomad, releaseOf('web', { update: MANUAL }))
  await web.settle()
  const { ID } = (await nomad.step('the latest', 'GET /v1/job/web/deployment')).json
  const [allocation] = await web.allocations()
  await nomad.step('by its ID, from any namespace', `GET /v1/deployment/${ID}?namespace=other`)
  await nomad.step('its evaluation', `GET /v1/evaluation/${EvalID}`)

  for (const action of WRITES) {
    const request = `PUT /v1/deployment/${action}`
    await nomad.step('a missing deployment', `${request}/${NOBODY}`, { body: { DeploymentID: NOBODY } })
    await nomad.step('no UUID', `${request}/x`, { body: { DeploymentID: 'x', HealthyAllocationIDs: ['y'] } })
    await nomad.step('no ID at all', `${request}/`, { body: {} })
    await nomad.step('another ID in the body', `${request}/${NOBODY}`, { body: { DeploymentID: ID } })
    await nomad.step('no body', `${request}/${NOBODY}`)
    await nomad.step('a wrong method', `GET /v1/deployment/${action}/${NOBODY}`)
  }
  for (const path of ['/x', '/', '/a/b', `/${NOBODY}`, '/allocations/x', `/allocations/${NOBODY}`, 's?prefix=z']) {
    await nomad.step('read what is not there', `GET /v1/deployment${path}`)
  }
  for (const path of ['deployments', `deployment/${ID}`, `deployment/allocations/${ID}`, 'job/web/deployment']) {
    await nomad.step('a wrong method', `PUT /v1/${path}`)
  }
  const [stranger] = await nomad.call('GET /v1/job/plugin-sim-monolith/allocations')
  for (const id of ['x', NOBODY, stranger.ID]) {
    await web.act('the health of another allocation', 'allocation-health', { HealthyAllocationIDs: [id] })
  }
  await web.act('unblock', 'unblock')
  await web.act('promote without canaries', 'promote', { All: true })
  await web.act('pause', 'pause', { Pause: true })
  await web.act('resume', 'pause')

  const before = await nomad.send(`GET /v1/deployment/${ID}`)
  const blocked = nomad.send(`GET /v1/deployment/${ID}?index=${before.headers['x-nomad-index']}&wait=30s`)
  await web.judge('Healthy')
  nomad.note('a blocking read wakes', (await blocked).json.TaskGroups.g.HealthyAllocs)
  await nomad.step('its allocations', `GET /v1/deployment/allocations/${ID}`)
  await nomad.step('the allocation', `GET /v1/allocation/${allocation.ID}`, {
    pick: ({ DeploymentID, DeploymentStatus, Job }) => ({ DeploymentID, DeploymentStatus, Stable: Job.Stable }),
  })
  await nomad.step("the watcher's evaluation", 'GET /v1/job/web/evaluations', { pick: (all) => inOrder(all).at(-1) })
  for (const action of WRITES) await web.act('once it has ended', action, { HealthyAllocationIDs: [NOBODY] })
  await web.act('once it has ended', 'pause', { Pause: true })

  await web.run('a second version', { release: 2 })
  await register(nomad, idleJob('idle'))
  const ofJobs = (deployments: any[]) => deployments.map(({ JobID, JobVersion }) => `${JobID} ${JobVersion}`)
  const list = (title: string, query: string) => nomad.step(title, `GET /v1/deployments?${query}`, { pick: ofJobs })
  await list('all', '')
  await list('in reverse', 'reverse=true')
  await list('by prefix', `prefix=${ID}`)
  await list('elsewhere', 'namespace=other')
  for (const filter of ['Status == running', 'TaskGroups.g.Promoted == true', 'Nope == 1']) {
    await list('filtered', `filter=${encodeURIComponent(`JobID != "plugin-sim-monolith" and ${filter}`)}`)
  }
  const { headers } = await list('a page', 'per_page=2')
  const next = await nomad.call(`GET /v1/deployments?per_page=2&next_token=${headers['x-nomad-nexttoken']}`)
  nomad.note('the next page', ofJobs(next))
  await nomad.step('search', 'PUT /v1/search', { body: { Context: 'deployment', Prefix: ID } })
  await nomad.step('fuzzy search', 'PUT /v1/search/fuzzy', { body: { Context: 'deployment', Text: ID } })

  await nomad.call('PUT /v1/system/gc')
  await nomad.pause(4000)
  await list('after system gc', '')
  await nomad.call('DELETE /v1/job/web?purge=true')
  await list('after a purge', '')

  // Nomad's node and its scheduler each repeat an event now and then.
  const events = eventsIn(await stream.lines())
  stream.close()
  nomad.note('the first event', events[0])
  const outline = events.map(
    ({ Type, Payload: { Deployment } }) => `${Type} v${Deployment.JobVersion} ${Deployment.Status}`,
  )
  nomad.note(
    'the events',
    outline.filter((line, at) => line !== outline[at - 1]),
  )
})
