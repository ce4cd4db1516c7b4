// From whatever was thrown to a reply that says why, in the words of the request's scope.
import type { FastifyReply, FastifyRequest } from 'fastify'
import { Refusal } from '../../domain/refusal.ts'
import {
  bodyTooLarge,
  internalError,
  malformedInput,
  malformedRequest,
  storeFailed,
} from '../../domain/refusals/http.ts'
import { InputError } from '../../lang/input-error.ts'
import type { Log } from '../../runtime/log.ts'
import { StoreFailure } from '../../store/ledger.ts'

export function errorHandler(error: Error, { call }: FastifyRequest, reply: FastifyReply): void {
  // Fastify would close the connection on a body that is too large, and a client that still sends would miss the 413.
  if (reply.hasHeader('Connection')) reply.removeHeader('Connection')
  reply.answer(call.scope.refuse(refusalOf(error, call.instance.log)))
}

function refusalOf(error: Error, log: Log): Refusal {
  if (error instanceof Refusal) return error
  if (error instanceof InputError) return malformedInput(error.message)
  // Fastify's own, for a body that it could not read.
  if ('statusCode' in error && error.statusCode === 413) return bodyTooLarge()
  if ('statusCode' in error && error.statusCode === 400) return malformedRequest()
  log.error({ err: error }, 'a request failed')
  return error instanceof StoreFailure ? storeFailed(error.message) : internalError()
}
