// A long list whose items were encoded one by one, and earlier. Joining bytes is several times faster than joining texts.
import { decodeOwnJson, encodeJson } from '../../lang/json/encode.ts'
import { HIDDEN_SIZE } from '../../lang/json/size.ts'

// Unlike Buffer.from, it gives each item memory of its own. One that is cached would otherwise keep a whole pool alive.
const encoder = new TextEncoder()
const END = encoder.encode(']')

/** With the comma that comes before it. */
export function encodeItem(item: unknown): Uint8Array {
  return encoder.encode(`,${encodeJson(item)}`)
}

export class EncodedList {
  readonly #items: readonly Uint8Array[]

  /** Takes at least one item. */
  constructor(items: readonly Uint8Array[]) {
    this.#items = items
  }

  get [HIDDEN_SIZE](): number {
    return this.#items.reduce((sum, { length }) => sum + length, 0)
  }

  bytes(): Buffer {
    const bytes = Buffer.concat([...this.#items, END])
    bytes.write('[')
    return bytes
  }

  toJSON(): unknown {
    return decodeOwnJson(this.bytes().toString())
  }
}
