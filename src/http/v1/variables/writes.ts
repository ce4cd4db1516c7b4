import { acquireLock, releaseLock, renewLock } from '../../../cluster/variables/locks.ts'
import { deleteVariable, putVariable, type Conflict } from '../../../cluster/variables/variables.ts'
import { asRefusal, type Refusal } from '../../../domain/refusal.ts'
import * as refuse from '../../../domain/refusals/variables.ts'
import { requireItems } from '../../../domain/variables/checks.ts'
import type { VariableName } from '../../../domain/variables/variable.ts'
import { parseInteger, type Int64 } from '../../../lang/int64.ts'
import { counter, optional, type Of } from '../../../lang/shape/shape.ts'
import {
  blankVariableReply,
  variableMetadataReply,
  variableReply,
  variableRequestOf,
  variableRequestShape,
  variableShape,
} from '../../../wire/variables/variable.ts'
import { onVariable } from '../../needs.ts'
import { hintHeader, nomadError } from '../../reply/hint.ts'
import { indexHeader } from '../../reply/meta.ts'
import { lacking } from '../../rights.ts'
import { PUT_OR_POST, route, type Answer, type RequestContext, type Route } from '../../route.ts'
import { nameOf, ONE_VARIABLE, requirePath } from './name.ts'

type WriteCall = RequestContext<Of<typeof variableRequestShape>>

const LOCK_QUERY = {
  'lock-acquire': 'Locks the variable, and replaces its items. Any value will do',
  'lock-renew': "Starts the lock's TTL again",
  'lock-release': 'Unlocks the variable, and keeps its items',
}
const CAS_QUERY = { cas: optional(counter, "Only if this is the variable's ModifyIndex; 0 if it must not exist") }

type LockOperation = keyof typeof LOCK_QUERY

function lockOperationOf({ query }: RequestContext): LockOperation | undefined {
  const [operation, another] = (Object.keys(LOCK_QUERY) as LockOperation[]).filter((name) => query.has(name))
  if (another) throw refuse.multipleLockOperations()
  if (operation && query.get('cas')) throw refuse.checkIndexWithLock()
  return operation
}

function checkIndexOf({ query }: RequestContext): Int64 | undefined {
  const text = query.get('cas')
  if (!text) return undefined
  const index = parseInteger(text, 64, false)
  if (index === undefined) throw refuse.badCheckIndex(text)
  return index
}

/** Unlike elsewhere, the body's namespace wins over the query's. */
function writtenName(call: WriteCall): VariableName {
  const inBody = lockOperationOf(call) === 'lock-renew' ? '' : call.body.Namespace
  return { ...nameOf(call), namespace: inBody || call.namespace }
}

/** Once a write's body and query are read, Nomad's refusals have the index 0. */
function withNoIndex(refusal: Refusal): Answer {
  const answer = nomadError(refusal)
  return { ...answer, headers: { ...answer.headers, ...indexHeader(0) } }
}

/** Nomad sends this JSON as plain text. The journal gets `error` in its place, which holds no item. */
function conflictAnswer(call: RequestContext, name: VariableName, { conflict, current }: Conflict): Answer {
  const shown = lacking(
    onVariable(() => name, 'read'),
    call,
  )
    ? variableMetadataReply
    : variableReply
  const isOverLock = call.method !== 'DELETE' && lockOperationOf(call)
  return {
    status: conflict.status,
    headers: {
      'Content-Type': 'text/plain; charset=utf-8',
      ...(!isOverLock && indexHeader(current?.modifyIndex ?? 0)),
      ...hintHeader(conflict.hint),
    },
    body: current ? shown(current) : blankVariableReply(name),
    error: conflict.message,
  }
}

function write(call: WriteCall): Answer {
  const { cluster } = call
  const [name, operation] = [writtenName(call), lockOperationOf(call)]
  const request = variableRequestOf(name, call.body)
  if (operation === 'lock-renew') return { body: variableMetadataReply(renewLock(cluster, name, request.lock?.id)) }
  try {
    const change = operation ? { 'lock-acquire': acquireLock, 'lock-release': releaseLock }[operation] : putVariable
    const outcome = change(cluster, request, checkIndexOf(call))
    if ('conflict' in outcome) return conflictAnswer(call, name, outcome)
    const shown = operation === 'lock-release' ? variableMetadataReply : variableReply
    return { headers: indexHeader(outcome.modifyIndex), body: shown(outcome) }
  } catch (error) {
    return withNoIndex(asRefusal(error))
  }
}

export const writeRoutes: Route[] = [
  route({
    ...ONE_VARIABLE,
    method: PUT_OR_POST,
    name: 'putVariable',
    summary: 'Write a variable, or acquire, renew or release its lock',
    description: 'A conflict answers 409 with a variable in JSON, which is the stored one if `cas` was stale.',
    needs: onVariable(writtenName, 'write'),
    query: { ...CAS_QUERY, ...LOCK_QUERY },
    body: variableRequestShape,
    reply: variableShape,
    refusals: () => [refuse.missingItems(), refuse.multipleLockOperations(), refuse.notLocked(409)],
    beforeBody(call) {
      requirePath(call)
      lockOperationOf(call)
    },
    beforeAuth(call) {
      if (!lockOperationOf(call)) requireItems(call.body.Items)
      checkIndexOf(call)
    },
    whenDenied: (refusal, call) =>
      lockOperationOf(call) === 'lock-renew' ? nomadError(refusal) : withNoIndex(refusal),
    handle: write,
  }),
  route({
    ...ONE_VARIABLE,
    method: 'DELETE',
    name: 'deleteVariable',
    summary: 'Delete a variable',
    description: 'Deleting what does not exist succeeds. A stale `cas` or a lock answers 409, as for a write.',
    needs: onVariable(nameOf, 'destroy'),
    query: CAS_QUERY,
    replyStatus: 204,
    beforeAuth: checkIndexOf,
    whenDenied: withNoIndex,
    handle(call) {
      const conflict = deleteVariable(call.cluster, nameOf(call), checkIndexOf(call))
      if (conflict) return conflictAnswer(call, nameOf(call), conflict)
      return { status: 204, headers: indexHeader(call.cluster.store.ledger.index) }
    },
  }),
]
