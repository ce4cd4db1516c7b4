import { noSuch } from '../../domain/refusals/control.ts'
import { invalidMethod } from '../../domain/refusals/http.ts'
import { parseJson, plainJson } from '../../lang/json/parse.ts'
import { check } from '../../lang/shape/check.ts'
import { controlError } from '../reply/hint.ts'
import { DASHBOARD_PATH, redirect } from '../reply/redirect.ts'
import type { Scope } from '../route.ts'

const prefix = '/_mock'

/** Bodies are checked strictly, and errors are JSON. */
export const controlScope: Scope = {
  prefix,
  isControl: true,
  decode(shape, text) {
    const json = text.replace(/^\ufeff/, '').trim() || '{}'
    return check(shape, plainJson(parseJson(json, { whole: true })))
  },
  refuse: controlError,
  unknownRegion: (name, known) => noSuch('region', name, known),
  reservedPaths: [],
  unrouted(call, resources, allowed) {
    if (call.path === prefix || call.path === `${prefix}/`) return redirect(call, DASHBOARD_PATH)
    if (allowed.length > 0) throw invalidMethod(allowed)
    const urls = resources.flatMap(({ routes }) => routes.map(({ url }) => url))
    throw noSuch('route', call.path, [...new Set(urls.filter((url) => url.startsWith(prefix)))])
  },
}
