// What the page shows lives in its URL, so that a reload, a link and the back button keep it.
import { useEffect, useState } from 'preact/hooks'
import { DEFAULT_NAMESPACE } from '../domain/acl/records.ts'
import { HOME_REGION } from '../domain/region.ts'

/** The URL's parameters, each with the value that is left out of it. */
const DEFAULTS = { region: HOME_REGION, volume: '', namespace: DEFAULT_NAMESPACE, search: '', failed: 'false' }

export type View = Record<keyof typeof DEFAULTS, string>

export interface Navigation {
  view: View
  /** Opens another view, which the back button leaves again. */
  open(view: Partial<View>): void
  /** Narrows the current view, with no new entry in the history. */
  narrow(change: Partial<View>): void
}

export function useView(): Navigation {
  const [view, setView] = useState(readView)
  const reread = (): void => setView(readView())

  useEffect(() => {
    addEventListener('popstate', reread)
    return () => removeEventListener('popstate', reread)
  }, [])

  return {
    view,
    open(next) {
      history.pushState(null, '', urlOf(next))
      scrollTo(0, 0)
      reread()
    },
    narrow(change) {
      history.replaceState(null, '', urlOf({ ...readView(), ...change }))
      reread()
    },
  }
}

export function urlOf(view: Partial<View>, path = location.pathname): string {
  const given = Object.entries(view).filter(([name, value]) => value !== DEFAULTS[name as keyof View])
  return given.length > 0 ? `${path}?${new URLSearchParams(given)}` : path
}

function readView(): View {
  const query = new URLSearchParams(location.search)
  return Object.fromEntries(Object.entries(DEFAULTS).map(([name, usual]) => [name, query.get(name) || usual])) as View
}
