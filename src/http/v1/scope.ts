import { refusing, type Refusal } from '../../domain/refusal.ts'
import { emptyBody, malformedBody, noPathToRegion } from '../../domain/refusals/http.ts'
import type { InputError } from '../../lang/input-error.ts'
import { decodeJson } from '../../lang/shape/decode.ts'
import { nomadError } from '../reply/hint.ts'
import type { Scope } from '../route.ts'
import { unrouted } from './unrouted.ts'

/** Bodies are decoded as Go would, and errors are plain text. */
export const nomadScope: Scope = {
  // Its routes are all under /v1, but Nomad has an answer for any other path too.
  prefix: '',
  isControl: false,
  decode(shape, text, { bodyIsOptional, bodyErrorPrefix = '' }) {
    if (text === '' && !bodyIsOptional) throw emptyBody()
    const refuse = ({ message, advice }: InputError): Refusal => malformedBody(bodyErrorPrefix + message, advice)
    return refusing(refuse, () => decodeJson(shape, text || '{}'))
  },
  refuse: nomadError,
  unknownRegion: noPathToRegion,
  unrouted,
}
