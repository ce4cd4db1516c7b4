// What the event of each kind of record says.
import type { Policy, Token } from '../domain/acl/records.ts'
import type { Allocation } from '../domain/allocation.ts'
import { redactJob } from '../domain/job/redact.ts'
import type { Volume } from '../domain/volume.ts'
import type { Change, Write } from '../store/changes.ts'
import type { Store } from '../store/store.ts'
import { policyStub } from './acl/policy.ts'
import { roleReply } from './acl/role.ts'
import { tokenReply } from './acl/token.ts'
import { allocationReply } from './allocations.ts'
import { evaluationReply } from './evaluations.ts'
import { nodeReply } from './nodes.ts'
import { pluginReply } from './plugins.ts'
import type { Holders } from './volume-holders.ts'
import { volumeReply } from './volume.ts'

/** An event is encoded when a reader first wants it, by which time the store may have moved on. */
export interface Surroundings {
  store: Store
  laterWrites(): Write[]
}

export interface Subject {
  topic: string
  /** Besides the record's ID, the keys that a subscription can name. */
  filterKeys?: string[]
  payload(surroundings: Surroundings): object
}

const NO_DEPLOYMENT = ''

/** Undefined for a change that Nomad sends no event for. */
export function subjectOf({ kind, id, record, deleted }: Change): Subject | undefined {
  if (deleted && (kind === 'allocation' || kind === 'evaluation' || kind === 'plugin')) return undefined
  switch (kind) {
    case 'volume':
      return {
        topic: 'CSIVolume',
        filterKeys: [id, record.name, record.pluginId],
        payload: (surroundings) => ({ Volume: volumeReply(record, record.health, holdersThen(record, surroundings)) }),
      }
    case 'plugin':
      return {
        topic: 'CSIPlugin',
        filterKeys: [id],
        payload: ({ store }) => ({ Plugin: pluginReply(record, store.instances.running(id), null) }),
      }
    case 'job':
      return { topic: 'Job', payload: () => ({ Deleted: deleted, Job: redactJob(record) }) }
    case 'allocation':
      return {
        topic: 'Allocation',
        filterKeys: [record.jobId, NO_DEPLOYMENT],
        payload: (surroundings) => ({ Allocation: allocationWithoutJob(record, surroundings) }),
      }
    case 'evaluation':
      return {
        topic: 'Evaluation',
        filterKeys: [record.jobId, NO_DEPLOYMENT],
        payload: () => ({ Evaluation: evaluationReply(record) }),
      }
    case 'node':
      return { topic: 'Node', payload: ({ store }) => ({ Node: nodeReply(record, store.instances.onNode(id)) }) }
    case 'token':
      return { topic: 'ACLToken', payload: ({ store }) => ({ ACLToken: tokenWithoutSecret(record, store) }) }
    case 'policy':
      return { topic: 'ACLPolicy', payload: () => ({ ACLPolicy: storedPolicy(record) }) }
    case 'role':
      return { topic: 'ACLRole', filterKeys: [record.name], payload: () => ({ ACLRole: roleReply(record) }) }
    default:
      return undefined
  }
}

/** Today's claims with the later changes undone. Keeping a copy at each write would slow down every claim. */
function holdersThen({ namespace, id, accessMode }: Volume, { store, laterWrites }: Surroundings): Holders {
  const holders: Holders = { Allocations: [], ReadAllocs: {}, WriteAllocs: {} }
  if (accessMode === '') return holders

  const claims = new Map(store.claims.ofVolume(namespace, id).map((claim) => [claim.allocationId, claim]))
  for (const change of changesIn(laterWrites()).reverse()) {
    if (change.kind !== 'claim' || change.id !== id || change.namespace !== namespace) continue
    if (change.deleted) claims.set(change.record.allocationId, change.record)
    else claims.delete(change.record.allocationId)
  }
  for (const [allocation, { mode }] of claims)
    holders[mode === 'read' ? 'ReadAllocs' : 'WriteAllocs'][allocation] = null
  return holders
}

/** The resources come from the job, which after a purge is left only in the notice of that. */
function allocationWithoutJob(allocation: Allocation, { store, laterWrites }: Surroundings): object {
  const { namespace, jobId, jobVersion } = allocation
  const purged = () =>
    changesIn(laterWrites())
      .filter((change) => change.kind === 'job')
      .find((change) => change.id === jobId && change.namespace === namespace)?.record
  const job = store.jobs.version(namespace, jobId, jobVersion) ?? purged()
  return { ...allocationReply(allocation, job), Job: undefined }
}

function changesIn(writes: Write[]): Change[] {
  return writes.flatMap(({ changes }) => changes)
}

function tokenWithoutSecret(token: Token, store: Store): object {
  const reply = tokenReply(token, '', store.roles.among(token.roleIds))
  return { ...reply, Roles: reply.Roles ?? [] }
}

function storedPolicy(policy: Policy): object {
  return { ...policyStub(policy), Rules: policy.rules, RulesJSON: null }
}
