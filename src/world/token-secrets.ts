import { REDACTED } from '../domain/secrets.ts'
import { RETAINED } from '../lang/limits.ts'
import { replaceUuids } from '../runtime/ids.ts'
import type { World } from './world.ts'

/**
 * The secrets of the tokens of all regions, to keep them out of journals, calls and the log: people do put one where an
 * accessor belongs. Those of deleted tokens stay a while, since a restore can bring them back.
 */
export class TokenSecrets {
  readonly #worlds: () => Iterable<World>
  #known = new Set<string>()
  #room: number = RETAINED.entries

  constructor(worlds: () => Iterable<World>) {
    this.#worlds = worlds
  }

  follow({ cluster: { store }, calls }: World): void {
    calls.redact = (json) => this.redact(json)
    this.#add(store.tokens.secrets())
    store.ledger.listen((notice) => {
      if (notice === 'everything') return this.#add(store.tokens.secrets())
      for (const { kind, record, deleted } of notice.changes) {
        if (kind === 'token' && !deleted) this.#add([store.tokens.secretOf(record)])
      }
    })
  }

  redact(text: string): string {
    if (this.#known.size === 0 || !text.includes('-')) return text
    return replaceUuids(text, (uuid) => (this.#known.has(uuid.toLowerCase()) ? REDACTED : uuid))
  }

  #add(secrets: readonly string[]): void {
    if (this.#known.size > this.#room) {
      this.#known = new Set([...this.#worlds()].flatMap(({ cluster }) => cluster.store.tokens.secrets()))
      this.#room = 2 * this.#known.size + RETAINED.entries
    }
    for (const secret of secrets) this.#known.add(secret.toLowerCase())
  }
}
