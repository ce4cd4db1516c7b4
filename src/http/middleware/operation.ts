// The handler of every route that is no blocking query.
import type { RouteHandlerMethod } from 'fastify'
import { asRefusal } from '../../domain/refusal.ts'
import { mistakenForDenial } from '../../domain/refusals/http.ts'
import type { CsiCall } from '../../driver/driver.ts'
import { hazardRaisedBy } from '../../world/problems/hazards.ts'
import type { OpenRequest } from '../decorators.ts'
import type { Answer, Route } from '../route.ts'

export function runOperation(route: Route): RouteHandlerMethod {
  // The handler gives Fastify no promise, whose end would be taken for a second reply while the first waits in the
  // outbox.
  return ({ call }, reply) =>
    void perform(route, call)
      .then((answer) => reply.answer(answer))
      .catch((error: unknown) => void reply.send(error))
}

async function perform(route: Route, call: OpenRequest): Promise<Answer> {
  const onCall = (made: CsiCall): void => {
    call.world.calls.add(made, (call.cause ??= Symbol()))
    const hazard = hazardRaisedBy(made)
    if (hazard) call.hints.push(`Hazard, ${hazard.kind}: ${hazard.reason}`)
  }
  try {
    if (route.ownsOperation) return await route.handle(call)
    const cause = { onCall, isControl: call.scope.isControl, isRead: call.method === 'GET' }
    return await call.world.operations.run(cause, (cluster) => route.handle({ ...call, cluster }))
  } catch (error) {
    throw mistakenForDenial(asRefusal(error)) ?? error
  }
}
