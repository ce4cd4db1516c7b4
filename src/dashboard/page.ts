import { createContext } from 'preact'
import type { Session } from './api.ts'
import type { Actions } from './use-actions.ts'
import type { Navigation } from './use-view.ts'

interface PageState extends Navigation {
  session: Session
  actions: Actions
  /** The parameters that narrow every list to the view. */
  selection: Record<string, string>
  showMore(): void
}

/** What every section may need of the page. */
export const Page = createContext({} as PageState)
