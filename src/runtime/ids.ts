import { createHash, randomUUID } from 'node:crypto'

const UUIDS = /[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}/gi
const WHOLE_UUID = new RegExp(`^${UUIDS.source}$`, 'i')

/** A source of UUIDs: random, or the same series for the same seed. */
export class Ids {
  #seed: string | undefined
  #drawn = 0

  /** Starts the series for `seed` from its beginning. */
  restart(seed: string): void {
    this.#seed = seed
    this.#drawn = 0
  }

  uuid(): string {
    if (this.#seed === undefined) return randomUUID()
    return formatUuid(createHash('sha256').update(`${this.#seed}:${this.#drawn++}`).digest('hex'))
  }
}

/** Takes the first 32 digits. */
export function formatUuid(hex: string): string {
  return [hex.slice(0, 8), hex.slice(8, 12), hex.slice(12, 16), hex.slice(16, 20), hex.slice(20, 32)].join('-')
}

export function isUuid(text: string): boolean {
  return WHOLE_UUID.test(text)
}

export function replaceUuids(text: string, replace: (uuid: string) => string): string {
  return text.replace(UUIDS, replace)
}
