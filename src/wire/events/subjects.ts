// What the event of each kind of record says.
import type { Policy, Token } from '../../domain/acl/records.ts'
import { redactJob } from '../../domain/jobs/redact.ts'
import type { Volume } from '../../domain/volumes/volume.ts'
import type { Change } from '../../store/changes.ts'
import type { EventContext } from '../../world/event-context.ts'
import { policyStub } from '../acl/policy.ts'
import { roleReply } from '../acl/role.ts'
import { tokenReply } from '../acl/token.ts'
import { allocationReply } from '../allocations/allocation.ts'
import { deploymentReply } from '../deployments/deployment.ts'
import { evaluationReply } from '../evaluations/evaluation.ts'
import { hostVolumeReply } from '../host-volumes/host-volume.ts'
import { nodeReply } from '../nodes/node.ts'
import { nodePoolReply } from '../nodes/pool.ts'
import { pluginReply } from '../plugins/plugin.ts'
import type { ServedAt } from '../served-at.ts'
import { registrationReply } from '../services/registration.ts'
import { holdersBy } from '../volumes/holders.ts'
import { volumeReply } from '../volumes/replies.ts'

export interface Subject {
  topic: string
  /** Where it is not the record's ID. */
  key?: string
  /** Besides the record's ID, the keys that a subscription can name. */
  filterKeys?: string[]
  /** The payload shows `servedAt`, so readers cannot share one encoding. */
  differsByReader?: boolean
  payload(context: EventContext, servedAt: ServedAt): object
}

const SILENTLY_DELETED: readonly string[] = ['allocation', 'deployment', 'evaluation', 'plugin']

/** Undefined for a change that Nomad sends no event for. */
export function subjectOf({ kind, id, record, deleted }: Change): Subject | undefined {
  if (deleted && SILENTLY_DELETED.includes(kind)) return undefined
  switch (kind) {
    case 'volume':
      return {
        topic: 'CSIVolume',
        filterKeys: [id, record.name, record.pluginId],
        payload: (context) => ({ Volume: volumeAsOf(record, context) }),
      }
    case 'hostVolume':
      return {
        topic: 'HostVolume',
        key: deleted ? '' : id,
        filterKeys: [id, record.name, record.pluginId],
        payload: () => ({ Volume: hostVolumeReply(record) }),
      }
    case 'plugin':
      return {
        topic: 'CSIPlugin',
        filterKeys: [id],
        payload: (context) => ({ Plugin: pluginReply(record, context.runningInstancesAsOf(id), null) }),
      }
    case 'job':
      return { topic: 'Job', payload: () => ({ Deleted: deleted, Job: redactJob(record) }) }
    case 'allocation':
      return {
        topic: 'Allocation',
        filterKeys: [record.jobId, record.deploymentId ?? ''],
        payload: (context) => ({
          Allocation: { ...allocationReply(record, context.jobAsOf(record)), Job: undefined },
        }),
      }
    case 'evaluation':
      return {
        topic: 'Evaluation',
        filterKeys: [record.jobId, record.deploymentId ?? ''],
        payload: () => ({ Evaluation: evaluationReply(record) }),
      }
    case 'deployment':
      return {
        topic: 'Deployment',
        filterKeys: [record.jobId],
        payload: () => ({ Deployment: deploymentReply(record) }),
      }
    case 'service':
      return {
        topic: 'Service',
        filterKeys: [record.jobId, record.name],
        payload: () => ({ Service: registrationReply(record) }),
      }
    case 'node':
      return {
        topic: 'Node',
        differsByReader: true,
        payload: (context, servedAt) => ({
          Node: nodeReply(record, context.instancesOnNodeAsOf(id), context.volumesOnNodeAsOf(id), servedAt),
        }),
      }
    case 'nodePool':
      return { topic: 'NodePool', payload: () => ({ NodePool: nodePoolReply(record) }) }
    case 'token':
      return { topic: 'ACLToken', payload: (context) => ({ ACLToken: tokenWithoutSecret(record, context) }) }
    case 'policy':
      return { topic: 'ACLPolicy', payload: () => ({ ACLPolicy: storedPolicy(record) }) }
    case 'role':
      return { topic: 'ACLRole', filterKeys: [record.name], payload: () => ({ ACLRole: roleReply(record) }) }
    default:
      return undefined
  }
}

function volumeAsOf(volume: Volume, context: EventContext): object {
  const claims = volume.accessMode === '' ? [] : context.claimsAsOf(volume)
  return volumeReply(volume, volume.health, holdersBy(claims))
}

function tokenWithoutSecret(token: Token, context: EventContext): object {
  const reply = tokenReply(token, '', context.rolesOf(token))
  return { ...reply, Roles: reply.Roles ?? [] }
}

function storedPolicy(policy: Policy): object {
  return { ...policyStub(policy), Rules: policy.rules, RulesJSON: null }
}
