import type { onRequestHookHandler, preHandlerHookHandler, preValidationHookHandler } from 'fastify'
import { Refusal } from '../../domain/refusal.ts'
import { decodeUtf8 } from '../../lang/go-text.ts'
import type { Addressing } from '../../wire/addressing.ts'
import type { OpenRequest } from '../decorators.ts'
import { checkReadOptions } from '../request/read-options.ts'
import { resolveRegionAndCaller } from './world.ts'

/** To Nomad every body is JSON, whatever it is called. Fastify would refuse a type that it cannot parse. */
export const ignoreContentType: onRequestHookHandler = ({ headers }, _reply, done) => {
  if (headers['content-type'] !== undefined) headers['content-type'] = undefined
  done()
}

export const decodeBody: preValidationHookHandler = ({ call, body: bytes }, _reply, done) => {
  const { route, scope } = call
  const advise = (hint: string): void => void call.hints.push(hint)
  try {
    if (route?.body) call.body = scope.decode(route.body, bytes ? decodeUtf8(bytes as Buffer) : '', route, advise)
    if (route?.takesBytes) call.body = bytes ?? Buffer.alloc(0)
    if (route?.addressing) readdress(call, route.addressing(call.body))
  } catch (error) {
    call.bodyError = error instanceof Refusal && route?.bodyRefusal ? route.bodyRefusal(error) : error
  }
  if (bytes) resolveRegionAndCaller(call)
  done()
}

/** Takes the namespace, the region and the token from the body, where the query and the headers name none. */
function readdress(call: OpenRequest, { namespace, region = '', token = '' }: Addressing): void {
  if (namespace && !call.query.get('namespace')) call.namespace = namespace
  call.region ||= region
  call.tokenSecret ||= token
}

/** What Nomad refuses before it looks at the region or the token. */
export const checkInput: preHandlerHookHandler = ({ call }, _reply, done) => {
  const { route } = call
  route?.beforeBody?.(call)
  if (call.bodyError) throw call.bodyError
  if (route?.watch && !call.isStateless) checkReadOptions(call)
  route?.beforeAuth?.(call)
  done()
}
