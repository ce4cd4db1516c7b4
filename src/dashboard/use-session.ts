import { useEffect, useState } from 'preact/hooks'
import { HOME_REGION } from '../domain/region.ts'
import type { Session } from './api.ts'

const TOKEN_KEY = 'nomad-csi-mock-token'

interface SessionControls {
  session: Session
  goTo(region: string): void
  /** An empty token signs out. */
  signIn(token: string): void
}

/** The region lives in the URL, so that a reload, a link and the back button keep it. The token lives in the tab. */
export function useSession(): SessionControls {
  const [session, setSession] = useState(readSession)
  const reread = (): void => setSession(readSession())

  useEffect(() => {
    addEventListener('popstate', reread)
    return () => removeEventListener('popstate', reread)
  }, [])

  return {
    session,
    goTo(region) {
      history.pushState(null, '', `?${new URLSearchParams({ region })}`)
      reread()
    },
    signIn(token) {
      sessionStorage.setItem(TOKEN_KEY, token)
      reread()
    },
  }
}

function readSession(): Session {
  const region = new URLSearchParams(location.search).get('region') || HOME_REGION
  return { region, token: sessionStorage.getItem(TOKEN_KEY) ?? '' }
}
