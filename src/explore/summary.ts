// Summarizes a world, leaving out its IDs, times, indexes and history, and where the scheduler has put things.
import type { Content } from '../domain/hazards/contents.ts'
import { isLongRunning, jobStateFields, type Job } from '../domain/jobs/job.ts'
import type { Store } from '../store/store.ts'
import type { World } from '../world/world.ts'
import { EVERYTHING, named, valuesOf, type Item, type Summary } from './item.ts'
import { quote } from './noise.ts'
import { storageItems } from './storage-summary.ts'

/** The fields of a job that the cluster sets, or that its facts tell already. */
const UNCOMPARED = new Set([
  ...Object.keys(jobStateFields),
  ...['ID', 'Name', 'Stop', 'Count', 'Source', 'NomadTokenID', 'VersionTag', 'DispatchIdempotencyToken'],
])

/** `given` are the disks and snapshots of the starting world. */
export async function summarize(world: World, given: readonly Content[]): Promise<Summary> {
  const { store } = world.cluster
  const jobs = [...store.jobs.all()].filter(({ ID }) => !isLaunched(ID))
  return [
    ...(await storageItems(world, given)),
    ...claimItems(store),
    ...jobs.map((job) => jobItem(store, job)),
    ...hostItems(store),
    ...accessItems(store),
    ...store.variables.list().map(({ namespace, path }) => ({ subject: named('variable', path, namespace) })),
    ...store.hazards.all().map(({ kind, volume, namespace }) => ({
      subject: `${kind}: ${named('volume', volume, namespace)}`,
      isHazard: true,
    })),
  ]
}

/** How many children a periodic job has depends on how long the tool has waited. */
function isLaunched(jobId: string): boolean {
  return /\/periodic-\d+$/.test(jobId)
}

function claimItems(store: Store): Item[] {
  return store.claims.all().flatMap(({ allocationId, mode, volumeId, namespace }) => {
    const jobId = store.allocations.get(allocationId)?.jobId
    if (jobId && isLaunched(jobId)) return []
    const holder = jobId ? named('job', jobId) : 'a job that is gone'
    return [{ subject: `${mode} claim of ${holder} on ${named('volume', volumeId, namespace)}` }]
  })
}

function jobItem(store: Store, job: Job): Item {
  const { ID, Namespace, TaskGroups, Stop } = job
  const allocations = store.allocations.ofJob(Namespace, ID)
  const facts: Record<string, string> = { stop: Stop ? 'is stopped' : 'is not stopped' }
  for (const [at, { Name, Count, Volumes }] of TaskGroups.entries()) {
    const own = allocations.filter(({ group }) => group === Name)
    const running = own.filter(({ clientStatus }) => clientStatus === 'running').length
    const sources = Object.values(Volumes ?? {}).map((request) => quote(request?.Source ?? ''))
    facts[`count ${at}`] = `has a count of ${Count} in group ${quote(Name)}`
    facts[`running ${at}`] = `has ${running} running in group ${quote(Name)}`
    facts[`volumes ${at}`] = `asks for ${sources.join(', ') || 'no volume'} in group ${quote(Name)}`
  }
  // A batch job that is stopped has complete allocations too.
  if (!Stop && !isLongRunning(job)) {
    const hasFinished = allocations.some(({ clientStatus }) => clientStatus === 'complete')
    facts.outcome = hasFinished ? 'has finished' : 'has not finished'
  } else if (!Stop) {
    const status = store.deployments.latestOf(Namespace, ID)?.status ?? 'successful'
    // A failed deployment stays on record after the tool has had its allocations replaced.
    const isMadeGood =
      status === 'failed' &&
      allocations.every(({ clientStatus, jobVersion }) => clientStatus !== 'running' || jobVersion === job.Version)
    const isDeployed = isMadeGood || ['successful', 'cancelled'].includes(status)
    facts.outcome = isDeployed ? 'is deployed' : `has a ${status} deployment`
  }
  return { subject: named('job', ID, Namespace), facts, values: valuesOf(job, UNCOMPARED) }
}

function hostItems({ hostVolumes, nodes, nodePools }: Store): Item[] {
  return [
    ...hostVolumes.list({ namespace: '*' }, EVERYTHING).map(({ name, namespace, capacity, ...volume }) => ({
      subject: named('host volume', name, namespace),
      facts: { capacity: `has ${capacity} bytes` },
      values: valuesOf({ pluginId: volume.pluginId, capabilities: volume.capabilities, parameters: volume.parameters }),
    })),
    ...nodes.all().map(({ name, eligible, drain, traits: { meta } }) => ({
      subject: named('node', name),
      facts: { state: drain ? 'is draining' : eligible ? 'is eligible' : 'is ineligible' },
      values: valuesOf({ meta }),
    })),
    ...nodePools.list().map(({ name, meta }) => ({ subject: named('node pool', name), values: valuesOf({ meta }) })),
  ]
}

function accessItems({ tokens, policies, roles, namespaces }: Store): Item[] {
  const listed = (sort: string, names: readonly string[]): string =>
    names.length > 0 ? `has the ${sort} ${names.toSorted().map(quote).join(', ')}` : `has no ${sort}`
  return [
    ...tokens.list('', EVERYTHING).map(({ name, type, policies, roleIds }) => ({
      subject: named(`${type} token`, name),
      facts: {
        policies: listed('policies', policies ?? []),
        roles: listed(
          'roles',
          roles.among(roleIds).map((role) => role.name),
        ),
      },
    })),
    ...roles.list().map(({ name, policies }) => ({
      subject: named('role', name),
      facts: { policies: listed('policies', policies) },
    })),
    ...policies.list().map(({ name, rules, workload }) => ({
      subject: named('policy', name),
      values: valuesOf({ rules, workload }),
    })),
    ...namespaces.list().map(({ name, description, meta, capabilities }) => ({
      subject: named('namespace', name),
      values: valuesOf({ description, meta, capabilities }),
    })),
  ]
}
