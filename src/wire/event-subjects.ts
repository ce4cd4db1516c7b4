// What the event of each kind of record says.
import type { Policy, Token } from '../domain/acl/records.ts'
import type { Volume } from '../domain/volume.ts'
import type { Change, Write } from '../store/changes.ts'
import type { Store } from '../store/store.ts'
import { policyStub } from './acl/policy.ts'
import { roleReply } from './acl/role.ts'
import { tokenReply } from './acl/token.ts'
import { holdersOf } from './volume-holders.ts'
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

/** Undefined for a change that Nomad sends no event for. */
export function subjectOf(change: Change): Subject | undefined {
  switch (change.kind) {
    case 'volume':
      return volumeSubject(change.record)
    case 'token':
      return { topic: 'ACLToken', payload: ({ store }) => ({ ACLToken: tokenWithoutSecret(change.record, store) }) }
    case 'policy':
      return { topic: 'ACLPolicy', payload: () => ({ ACLPolicy: storedPolicy(change.record) }) }
    case 'role':
      return {
        topic: 'ACLRole',
        filterKeys: [change.record.name],
        payload: () => ({ ACLRole: roleReply(change.record) }),
      }
    default:
      return undefined
  }
}

function volumeSubject(volume: Volume): Subject {
  return {
    topic: 'CSIVolume',
    filterKeys: [volume.id, volume.name, volume.pluginId],
    payload: ({ store }) => ({ Volume: volumeReply(volume, volume.health, holdersOf(store, volume)) }),
  }
}

function tokenWithoutSecret(token: Token, store: Store): object {
  const reply = tokenReply(token, '', store.roles.among(token.roleIds))
  return { ...reply, Roles: reply.Roles ?? [] }
}

function storedPolicy(policy: Policy): object {
  return { ...policyStub(policy), Rules: policy.rules, RulesJSON: null }
}
