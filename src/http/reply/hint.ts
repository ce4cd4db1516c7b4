// Replies that say why.
import type { Refusal } from '../../domain/refusal.ts'
import { toAscii } from '../../lang/ascii.ts'
import { errorCodeOf } from '../../lang/http-status.ts'
import type { Answer, Headers } from '../route.ts'

export const HINT_HEADER = 'X-Mock-Hint'

// Clients refuse a reply whose headers pass 8 or 16 KiB.
const LONGEST_HINT = 3000

/** The hint as one line of ASCII, the same in the header, the log and the journal. */
function oneLine(hint: string): string {
  const line = toAscii(
    hint
      .slice(0, 2 * LONGEST_HINT)
      .replace(/\s+/g, ' ')
      .trim(),
  )
  return line.length > LONGEST_HINT ? `${line.slice(0, LONGEST_HINT)}...` : line
}

/** Also for a success that hides a problem, such as a job that was accepted and cannot be placed. */
export function hintHeader(hint: string | undefined): Headers {
  return hint ? { [HINT_HEADER]: oneLine(hint) } : {}
}

export function withHint(answer: Answer, hint: string): Answer {
  const hints = [hint, answer.headers?.[HINT_HEADER] ?? '']
  return { ...answer, headers: { ...answer.headers, ...hintHeader(hints.join(' ')) } }
}

export function nomadError(refusal: Refusal): Answer {
  return { status: refusal.status, text: refusal.message, headers: hintHeader(refusal.hint) }
}

export function controlError(refusal: Refusal): Answer {
  const { status, hint } = refusal
  const message = refusal.message || hint
  return { status, body: { error: errorCodeOf(status), message }, error: message, headers: hintHeader(hint) }
}
