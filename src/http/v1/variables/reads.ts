import { variableNotFound } from '../../../domain/refusals/variables.ts'
import type { VariableMetadata } from '../../../domain/variables/variable.ts'
import { list } from '../../../lang/shape/shape.ts'
import {
  storedVariable,
  storedVariableShape,
  variableMetadataReply,
  variableMetadataShape,
  variableReply,
  variableShape,
} from '../../../wire/variables/variable.ts'
import { onVariable, toShowAnything } from '../../needs.ts'
import { nomadError } from '../../reply/hint.ts'
import { indexHeader, withIndexOf } from '../../reply/meta.ts'
import { page, PAGING_QUERY } from '../../request/paging.ts'
import { lacking } from '../../rights.ts'
import { route, type RequestContext, type Route } from '../../route.ts'
import { watchList, watchRecord } from '../../watch.ts'
import { nameOf, ONE_VARIABLE } from './name.ts'

const { reverse: _ignored, ...LIST_QUERY } = PAGING_QUERY

const prefixOf = ({ query }: RequestContext): string => query.get('prefix') ?? ''

/** A lock's ID is the right to write under it, so a read shows the lock to a management token only. */
function asSeenBy<T extends VariableMetadata>({ caller }: RequestContext, variable: T): T {
  return caller.unrestricted ? variable : { ...variable, lock: null }
}

export const readRoutes: Route[] = [
  route({
    method: 'GET',
    url: '/v1/vars',
    name: 'listVariables',
    summary: 'List variables, without their items',
    needs: toShowAnything(onVariable((call) => ({ namespace: call.namespace, path: `${prefixOf(call)}*` }), 'list')),
    query: {
      ...LIST_QUERY,
      prefix: 'Only paths that start with this',
      filter: 'Only variables for which this expression holds, such as `VariableMetadata.Path matches "^backup"`',
    },
    reply: list(variableMetadataShape),
    watch: watchList('variable'),
    yieldsToStubs: true,
    handle(call) {
      const answer = page(call, {
        order: 'namespace',
        ignoresReverse: true,
        rows: (range) => call.cluster.store.variables.list(call.namespace, prefixOf(call), range),
        position: ({ namespace, path }) => ({ namespace, id: path }),
        isVisible: (variable) =>
          !lacking(
            onVariable(() => variable, 'list'),
            call,
          ),
        stored: { shape: storedVariableShape, of: (variable) => storedVariable(asSeenBy(call, variable)) },
        stub: (variable) => variableMetadataReply(asSeenBy(call, variable)),
      })
      return withIndexOf('variable', call, answer)
    },
  }),
  route({
    ...ONE_VARIABLE,
    method: 'GET',
    name: 'readVariable',
    summary: 'Read a variable',
    needs: onVariable(nameOf, 'read'),
    reply: variableShape,
    refusals: () => [variableNotFound({ namespace: 'default', path: 'backup/db' })],
    watch: watchRecord('variable', 'path'),
    handle(call) {
      const variable = call.cluster.store.variables.get(nameOf(call))
      if (!variable) return withIndexOf('variable', call, nomadError(variableNotFound(nameOf(call))))
      return { headers: indexHeader(variable.modifyIndex), body: variableReply(asSeenBy(call, variable)) }
    },
  }),
]
