import { setTimeout as sleep } from 'node:timers/promises'

const PAUSE_MS = 100

/** Polls until `check` gives something truthy, and returns that. With 0 seconds it tries once. */
export async function until<T>(what: string, check: () => Promise<T> | T, seconds = 90): Promise<NonNullable<T>> {
  const deadline = Date.now() + seconds * 1000
  for (;;) {
    let cause: unknown
    try {
      const result = await check()
      if (result) return result
    } catch (error) {
      cause = error
    }
    if (Date.now() >= deadline) throw new Error(`gave up waiting for ${what}${cause ? `: ${cause}` : ''}`)
    await sleep(PAUSE_MS)
  }
}
