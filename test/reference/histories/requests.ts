// The simplest kind of operation: one request.
import type { StepOptions } from '../../parity/harness/session.ts'
import { parseExact, stringifyExact } from '../../support/exact-json.ts'
import type { Reply, RequestOptions } from '../../support/http.ts'
import type { Player } from './history.ts'

/** In any of its texts, `@ops.ID` stands for that field of the reply that was remembered as `ops`. */
export interface Request extends RequestOptions {
  line: string
  query?: Record<string, string | undefined>
  /** The name under which a successful reply is remembered. */
  remember?: string
}

const UNKNOWN_ID = '00000000-0000-4000-8000-00000000dead'

/** Sends the request as a step. */
export async function send({ nomad, memory }: Player, request: Request, options?: StepOptions): Promise<Reply> {
  const recalled = stringifyExact(request).replace(
    /@(\w+)\.(\w+)/g,
    (_, name, field) => memory.get(name)?.[field] ?? UNKNOWN_ID,
  )
  const { line, query, remember, ...sent } = parseExact(recalled)
  const search = String(new URLSearchParams(query))
  const reply = await nomad.step(request.line, search ? `${line}?${search}` : line, { ...sent, ...options })
  if (remember && reply.status === 200) memory.set(remember, reply.json)
  return reply
}
