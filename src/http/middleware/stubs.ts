// Stubs that answer ahead of the emulation. Those for what is not emulated are in v1/unrouted.ts.
import type { preHandlerHookHandler } from 'fastify'
import { matchesGlob } from '../../lang/glob.ts'
import { stubAnswer } from '../reply/stub.ts'
import type { Resource } from '../route.ts'

/** Comes before the checks of the body, the region and the token, since a stub answers whatever they are. */
export const answerFromStub: preHandlerHookHandler = function ({ call }, reply, done) {
  const yields = call.route ? call.route.yieldsToStubs : yieldsToStubs(call.path, this.resources)
  const answer = yields && stubAnswer(call)
  if (answer) reply.answer(answer)
  else done()
}

/** Whether the path is that of a route with `yieldsToStubs`. */
export function yieldsToStubs(path: string, resources: readonly Resource[]): boolean {
  const routes = resources.flatMap(({ routes }) => routes).filter((route) => route.yieldsToStubs)
  return routes.some(({ url }) => matchesGlob(url.replace(/:\w+/g, '*'), path))
}
