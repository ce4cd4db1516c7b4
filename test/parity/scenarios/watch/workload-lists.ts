import { scenario } from '../../harness/scenario.ts'
import { nameInOrder, pagesOf, recordFilters, recordParameters } from './_lists.ts'
import { addNamespaces, HEALTHY_MS, idsOnly, runJob } from './_world.ts'

export default scenario({ nodes: 2 }, async (nomad) => {
  await addNamespaces(nomad, 'team', 'zoo')
  for (const id of ['web', 'api', 'worker']) await runJob(nomad, id, 'team')
  await runJob(nomad, 'wolf', 'zoo')
  await nomad.pause(HEALTHY_MS)
  nameInOrder(nomad, await nomad.call('GET /v1/nodes'), 'node')

  for (const kind of ['jobs', 'allocations', 'evaluations', 'nodes']) {
    const list = `/v1/${kind}?namespace=team`
    await recordParameters(nomad, list)
    nomad.note(`pages of ${kind}`, await pagesOf(nomad, `${list}&per_page=1`))
    if (kind !== 'nodes') nomad.note('and backwards', await pagesOf(nomad, `${list}&per_page=2&reverse=true`))
  }

  for (const query of [
    'namespace=*&reverse=true&per_page=2',
    'namespace=team&reverse=true&next_token=team.wf',
    'namespace=team&reverse=true&prefix=w',
    'namespace=*&reverse=true&prefix=w',
  ]) {
    await nomad.step(query, `GET /v1/jobs?${query}`, idsOnly)
  }
  const [, { CreateIndex: second }] = await nomad.call('GET /v1/allocations?namespace=team')
  for (const [title, query] of Object.entries({
    'an index alone': `next_token=${second}.`,
    'past every ID of an index': `next_token=${second}.g`,
    'backwards from there': `next_token=${second}.g&reverse=true`,
    'an index that is shorter': 'next_token=9.x',
    'no index': 'next_token=.x',
    'an index that is no number': 'next_token=x.x',
    'too many hyphens': 'prefix=------',
    'too long a prefix': `prefix=${'0'.repeat(38)}`,
    'a prefix beyond ASCII': 'prefix=%C3%A9',
  })) {
    await nomad.step(title, `GET /v1/allocations?namespace=team&${query}`, idsOnly)
  }

  await recordFilters(nomad, '/v1/jobs?namespace=team', [
    'ID == web and Priority == 50 and Stop == false',
    'Datacenters contains "*"',
    'Meta is nil and Meta.x != y and Periodic is nil',
    'Periodic.Enabled == true',
    'Update.Stagger == "30s"',
    'JobSummary is empty',
    'Payload is empty',
    'Version == -1',
    'JobModifyIndex is empty',
    'any TaskGroups as g { any g.Tasks as t { t.Config.command contains sleep and "3600" in t.Config.args } }',
    'TaskGroups.0.Tasks.0.Config.args matches x',
  ])
  await recordFilters(nomad, '/v1/allocations?namespace=*', [
    'JobID matches "^w" and ClientStatus == running',
    'Job.ID == api and TaskStates.sleep.State == running',
    'JobID == api and DesiredTransition.Migrate is nil and PreviousAllocation is empty',
    'JobType == service',
    'AllocModifyIndex == x',
    'TaskStates.sleep.Restarts is nil',
    'JobID == api and DeploymentStatus is not nil and RescheduleTracker is nil and AllocStates is empty',
    'JobID == api and PreemptedAllocations is nil and PreemptedByAllocation == ""',
    'JobID == api and DeploymentStatus.Healthy == true',
    'RescheduleTracker.LastReschedule == ok',
  ])
  await recordFilters(nomad, '/v1/evaluations?namespace=team', [
    'JobID != api and Status == complete',
    'NextEval == ""',
    'SnapshotIndex == x',
    'FailedTGAllocs is nil and RelatedEvals is nil and ClassEligibility is nil',
    'Wait == 0 and QuotaLimitReached is empty and AnnotatePlan == false',
  ])
  await recordFilters(nomad, '/v1/nodes?', [
    'Status == ready and Attributes["nomad.version"] == "1.11.3"',
    'sim in CSINodePlugins and CSINodePlugins.sim.Healthy == true',
    'Drain == false',
    'ModifyIndex == x',
    'StatusUpdatedAt is empty',
  ])
  await nomad.step("a job's own lists", 'GET /v1/job/web/allocations?namespace=team&per_page=-1&filter=(', idsOnly)

  // A lone hyphen is a prefix of every UUID. With a prefix, order and tokens go by the ID alone.
  for (const kind of ['allocations', 'evaluations']) {
    const list = `/v1/${kind}?namespace=team`
    const [first] = nameInOrder(nomad, await nomad.call(`GET ${list}`), kind)
    await nomad.step(`${kind} by prefix`, `GET ${list}&prefix=-&per_page=2`, idsOnly)
    nomad.note('their pages, backwards', await pagesOf(nomad, `${list}&prefix=-&per_page=2&reverse=true`))
    const { json } = await nomad.send(`GET ${list}&prefix=${first.replaceAll('-', '').toUpperCase()}`)
    nomad.note('case and hyphens do not count', idsOnly.pick(json))
  }
})
