import type { Answer, RequestContext } from '../route.ts'
import { queryHeaders } from './meta.ts'

/** The answer of the newest stub that matches the request, if any does. */
export function stubAnswer({ world, method, path }: RequestContext): Answer | undefined {
  const stub = world.stubs.answer(method, path)
  if (!stub) return undefined
  const { status = 200, body } = stub
  // Nomad's Go client takes a read without these for a broken one.
  const headers = { ...(status < 300 && queryHeaders(world.cluster.store.ledger.index)), ...stub.headers }
  return typeof body === 'string' ? { status, headers, text: body } : { status, headers, body }
}
