// What the event of each kind of record says.
import type { Policy, Token } from '../../domain/acl/records.ts'
import { redactJob } from '../../domain/jobs/redact.ts'
import type { Volume } from '../../domain/volumes/volume.ts'
import type { Change } from '../../store/changes.ts'
import type { Store } from '../../store/store.ts'
import { policyStub } from '../acl/policy.ts'
import { roleReply } from '../acl/role.ts'
import { tokenReply } from '../acl/token.ts'
import { allocationReply } from '../allocations/allocation.ts'
import { evaluationReply } from '../evaluations/evaluation.ts'
import { nodeReply } from '../nodes/node.ts'
import { pluginReply } from '../plugins/plugin.ts'
import { holdersBy } from '../volumes/holders.ts'
import { volumeReply } from '../volumes/replies.ts'
import { claimsThen, instancesOnNodeThen, jobThen, runningInstancesThen, type Surroundings } from './past.ts'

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
        payload: (surroundings) => ({ Volume: volumeThen(record, surroundings) }),
      }
    case 'plugin':
      return {
        topic: 'CSIPlugin',
        filterKeys: [id],
        payload: (surroundings) => ({ Plugin: pluginReply(record, runningInstancesThen(id, surroundings), null) }),
      }
    case 'job':
      return { topic: 'Job', payload: () => ({ Deleted: deleted, Job: redactJob(record) }) }
    case 'allocation':
      return {
        topic: 'Allocation',
        filterKeys: [record.jobId, NO_DEPLOYMENT],
        payload: (surroundings) => ({
          Allocation: { ...allocationReply(record, jobThen(record, surroundings)), Job: undefined },
        }),
      }
    case 'evaluation':
      return {
        topic: 'Evaluation',
        filterKeys: [record.jobId, NO_DEPLOYMENT],
        payload: () => ({ Evaluation: evaluationReply(record) }),
      }
    case 'node':
      return {
        topic: 'Node',
        payload: (surroundings) => ({ Node: nodeReply(record, instancesOnNodeThen(id, surroundings)) }),
      }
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

function volumeThen(volume: Volume, surroundings: Surroundings): object {
  const claims = volume.accessMode === '' ? [] : claimsThen(volume, surroundings)
  return volumeReply(volume, volume.health, holdersBy(claims))
}

function tokenWithoutSecret(token: Token, store: Store): object {
  const reply = tokenReply(token, '', store.roles.among(token.roleIds))
  return { ...reply, Roles: reply.Roles ?? [] }
}

function storedPolicy(policy: Policy): object {
  return { ...policyStub(policy), Rules: policy.rules, RulesJSON: null }
}
