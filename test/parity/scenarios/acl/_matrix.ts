import { putPolicy, tokenWith } from '../../../support/acl.ts'
import type { Session } from '../../harness/scenario.ts'
import { ANONYMOUS, TOKENS } from './_policies.ts'
import type { Request } from './_requests.ts'

/** What came of a request, in a few words. */
type Ask = (request: Request, token: string | null | undefined) => Promise<string>

/** Records, for each set of policies, the answer to each request. */
export async function matrix(nomad: Session, requests: Record<string, Request>, ask: Ask, { atOnce = false } = {}) {
  async function row(title: string, token: string | null | undefined) {
    const answers: Promise<string[]>[] = []
    for (const [name, request] of Object.entries(requests)) {
      answers.push(ask(request, token).then((answer) => [name, answer]))
      if (!atOnce) await answers.at(-1)
    }
    nomad.note(title, Object.fromEntries(await Promise.all(answers)))
  }

  await row('no token', null)
  await row('an unknown token', '00000000-0000-4000-8000-0000000000ff')
  await row('a token that is no UUID', 'x')
  for (const [position, [title, rules]] of Object.entries(TOKENS).entries()) {
    await row(title, (await tokenWith(nomad, `p${position}`, ...rules)).SecretID)
  }
  for (const [title, rules] of Object.entries(ANONYMOUS)) {
    await putPolicy(nomad, 'anonymous', rules)
    await row(title, null)
  }
  await row('management', undefined)
}
