import { useEffect, useState } from 'preact/hooks'
import { ask, type Failure, type Session } from './api.ts'

const REFRESH_MS = 1000
const LATE_MS = 2500
const GIVE_UP_MS = 15_000
/** A large world is asked less often, so that the page does not slow the tests that it watches. */
const REST_FOR_EACH_MS = 4
const LONGEST_REST_MS = 5000

export interface Polled<Data> {
  /** The last reply for this session, however old. */
  data?: Data
  failure?: Failure
  /** The reply is taking so long that `data` may be out of date. */
  isLate?: boolean
}

/** Keeps asking while the tab is in view. A change of any argument, `round` included, asks at once. */
export function usePolled<Data>(
  session: Session,
  path: string,
  query: Record<string, string>,
  round: number,
): Polled<Data> {
  const [state, setState] = useState<Polled<Data> & { session?: Session }>({})

  useEffect(() => {
    let isOver = false
    let request: AbortController | undefined
    const update = (next: Polled<Data>): void => {
      if (!isOver) setState((last) => ({ ...(last.session === session && last), ...next, session }))
    }

    async function poll(): Promise<void> {
      const current = (request = new AbortController())
      const timers = [
        setTimeout(() => update({ isLate: true }), LATE_MS),
        setTimeout(() => current.abort(), GIVE_UP_MS),
      ]
      try {
        const data = await ask<Data>(session, 'GET', path, { query, signal: current.signal })
        update({ data, failure: undefined, isLate: false })
      } catch (failure) {
        update({ failure: failure as Failure, isLate: false })
      }
      timers.forEach(clearTimeout)
    }

    async function keepPolling(): Promise<void> {
      while (!isOver) {
        const start = performance.now()
        if (!document.hidden) await poll()
        const rest = Math.min(REST_FOR_EACH_MS * (performance.now() - start), LONGEST_REST_MS)
        await new Promise((resolve) => setTimeout(resolve, Math.max(REFRESH_MS, rest)))
      }
    }

    void keepPolling()
    return () => {
      isOver = true
      request?.abort()
    }
  }, [session, path, JSON.stringify(query), round])

  return state.session === session ? state : {}
}
