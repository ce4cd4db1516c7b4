import { refusing, type Refusal } from '../../domain/refusal.ts'
import { emptyBody, ignoredKey, malformedBody, noPathToRegion } from '../../domain/refusals/http.ts'
import type { InputError } from '../../lang/input-error.ts'
import { decodeJson } from '../../lang/shape/decode.ts'
import { nomadError } from '../reply/hint.ts'
import type { Scope } from '../route.ts'
import { RESERVED_PATHS, unrouted } from './unrouted.ts'

const MOST_IGNORED_KEYS = 5
// A client that sends back what it has read includes these, and means nothing by it.
const SET_BY_SERVER = /^((Create|Modify)(Index|Time)|Hash|RulesJSON|SecretID)$/

/** Bodies are decoded as Go would, and errors are plain text. */
export const nomadScope: Scope = {
  // Nomad's routes are all under /v1, but Nomad has an answer for any other path too.
  prefix: '',
  isControl: false,
  decode(shape, text, { bodyIsOptional }, advise) {
    if (text === '' && !bodyIsOptional) throw emptyBody()
    const refuse = ({ message, advice }: InputError): Refusal => malformedBody(message, advice)
    const ignored = new Map<string, string>()
    const body = refusing(refuse, () =>
      decodeJson(shape, text || '{}', (key, path, { fields }) => {
        if (ignored.size === MOST_IGNORED_KEYS || ignored.has(key) || SET_BY_SERVER.test(key)) return
        ignored.set(key, ignoredKey(key, path, Object.keys(fields)))
      }),
    )
    if (ignored.size > 0) advise([...ignored.values()].join(' '))
    return body
  },
  refuse: nomadError,
  unknownRegion: noPathToRegion,
  reservedPaths: RESERVED_PATHS,
  unrouted,
}
