// From bytes to the body that a route takes.
import { refusing, type Refusal } from '../../domain/refusal.ts'
import { emptyBody, malformedBody } from '../../domain/refusals/http.ts'
import { decodeUtf8 } from '../../lang/go-text.ts'
import type { InputError } from '../../lang/input-error.ts'
import { parseJson, plainJson } from '../../lang/json/parse.ts'
import { check } from '../../lang/shape/check.ts'
import { decodeJson } from '../../lang/shape/decode.ts'
import { isControlPath, type Route } from '../route.ts'

export function decodeBody(route: Route, bytes: Buffer | undefined): unknown {
  const { body: shape, bodyIsOptional, bodyErrorPrefix = '', url } = route
  if (!shape) return undefined
  const text = bytes ? decodeUtf8(bytes) : ''
  if (isControlPath(url)) {
    const json = text.replace(/^\ufeff/, '').trim() || '{}'
    return check(shape, plainJson(parseJson(json, { whole: true })))
  }
  if (text === '' && !bodyIsOptional) throw emptyBody()
  const refuse = ({ message, advice }: InputError): Refusal => malformedBody(bodyErrorPrefix + message, advice)
  return refusing(refuse, () => decodeJson(shape, text || '{}'))
}
