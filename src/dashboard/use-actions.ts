// What the buttons do goes through here: each runs once at a time, shows that it is under way, and tells how it went.
import { useEffect, useRef, useState } from 'preact/hooks'
import { Failure, type Session } from './api.ts'

export interface Notice {
  tone: 'busy' | 'good' | 'bad'
  text: string
  /** The notice holds only until the emulator answers again. */
  isAboutConnection?: boolean
}

export interface Action {
  /** Such as `Releasing db`. No two actions that say the same run at once. */
  doing: string
  run(session: Session): Promise<Notice>
}

export interface Actions {
  /** On the last action in the session's region. */
  notice?: Notice
  /** Rises as each action ends, so that the page asks for the world again. */
  round: number
  isBusy(action: Action): boolean
  perform(action: Action): void
  dismiss(): void
}

const GOOD_NEWS_MS = 8000

export function useActions(session: Session): Actions {
  const { region, token } = session
  const running = useRef(new Set<string>()).current
  const [notices, setNotices] = useState(new Map<string, Notice | undefined>())
  const [round, setRound] = useState(0)
  // An action may end after the page has gone on to another region.
  const setNotice = (next?: Notice): void => setNotices((last) => new Map(last).set(region, next))
  const notice = notices.get(region)
  const dismiss = (): void => setNotice(undefined)
  const keyOf = (doing: string): string => `${region} ${doing}`

  useEffect(dismiss, [token])
  useEffect(() => {
    const timer = notice?.tone === 'good' ? setTimeout(dismiss, GOOD_NEWS_MS) : undefined
    return () => clearTimeout(timer)
  }, [notice])

  async function perform({ doing, run }: Action): Promise<void> {
    if (running.has(keyOf(doing))) return
    running.add(keyOf(doing))
    setNotice({ tone: 'busy', text: `${doing}…` })
    try {
      setNotice(await run(session))
    } catch (error) {
      if (!(error instanceof Failure)) throw error
      setNotice({ tone: 'bad', text: `${doing} failed. ${error.message}`, isAboutConnection: error.status === 0 })
    } finally {
      running.delete(keyOf(doing))
      setRound((last) => last + 1)
    }
  }

  return {
    notice,
    round,
    dismiss,
    isBusy: ({ doing }) => running.has(keyOf(doing)),
    perform: (action) => void perform(action),
  }
}
