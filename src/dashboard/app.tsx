import type { JSX } from 'preact'
import { useEffect, useMemo, useState } from 'preact/hooks'
import { HOME_REGION } from '../domain/region.ts'
import type { Overview } from '../world/overview/shape.ts'
import { reset } from './actions.ts'
import { Page } from './page.ts'
import { Header } from './sections/header.tsx'
import { SignIn } from './sections/sign-in.tsx'
import { Connection, Notices } from './sections/status.tsx'
import { useActions } from './use-actions.ts'
import { usePolled } from './use-polled.ts'
import { useView } from './use-view.ts'
import { RegionView, VolumeView } from './views.tsx'

const FIRST_ROWS = 200
const TOKEN_KEY = 'nomad-csi-mock-token'

export function App(): JSX.Element {
  const navigation = useView()
  const { region, volume, namespace, search } = navigation.view
  const [token, setToken] = useState(sessionStorage.getItem(TOKEN_KEY) ?? '')
  // What was fetched belongs to its session, so a new one keeps one volume's rows from passing for another's.
  const session = useMemo(() => ({ region, token }), [region, token, volume, namespace])
  const actions = useActions(session)
  const [limit, setLimit] = useState(FIRST_ROWS)
  const [wasReset, setWasReset] = useState(false)
  const selection = { volume, namespace, search: search.trim(), limit: String(limit) }
  const query = { ...selection, journal: 'false' }
  const { data, failure, isLate } = usePolled<Overview>(session, 'overview', query, actions.round)

  const isLockedOut = failure?.status === 403
  const isRegionGone = failure?.status === 404
  const world = isLockedOut || isRegionGone ? undefined : data

  useEffect(() => {
    if (actions.notice?.isAboutConnection) actions.dismiss()
    if (data) setWasReset(false)
  }, [data])
  useEffect(() => {
    document.title = [volume, region !== HOME_REGION && region, 'nomad-csi-mock'].filter(Boolean).join(' · ')
  }, [volume, region])

  /** An empty token signs out. */
  function signIn(secret: string): void {
    sessionStorage.setItem(TOKEN_KEY, secret)
    setToken(secret)
  }

  function confirmReset(): void {
    const warning = token ? ' Tokens that were made since the start go too, and yours may be one.' : ''
    if (!confirm(`Reset the region "${region}" to its starting world?${warning}`)) return
    actions.perform(
      reset(() => {
        signIn('')
        setWasReset(true)
      }),
    )
  }

  return (
    <Page.Provider value={{ ...navigation, session, actions, selection, showMore: () => setLimit(2 * limit) }}>
      <Header world={world} onReset={confirmReset} onSignOut={() => signIn('')} />
      <main>
        {!isLockedOut && !isRegionGone && <Connection failure={failure} isLate={isLate} asOf={data?.clock.now} />}
        {isLockedOut && <SignIn refusal={token && failure.message} wasReset={wasReset} onToken={signIn} />}
        {isRegionGone && (
          <p id="problem" role="alert">
            There is no region "{region}". It may have been deleted, or the emulator restarted.{' '}
            <button onClick={() => navigation.open({})}>Go to {HOME_REGION}</button>
          </p>
        )}
        {world && (volume ? <VolumeView world={world} /> : <RegionView world={world} />)}
        <Notices actions={actions} />
        <p id="arrow-keys">The up and down arrows reach the links and buttons in this list.</p>
      </main>
    </Page.Provider>
  )
}
