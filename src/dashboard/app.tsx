import type { JSX } from 'preact'
import { useEffect, useState } from 'preact/hooks'
import { HOME_REGION } from '../domain/region.ts'
import type { Overview } from '../world/overview/shape.ts'
import { reset } from './actions.ts'
import { Page } from './parts.tsx'
import { Claims } from './sections/claims.tsx'
import { Faults, Rules } from './sections/faults.tsx'
import { Header } from './sections/header.tsx'
import { Journal } from './sections/journal.tsx'
import { Problems } from './sections/problems.tsx'
import { SignIn } from './sections/sign-in.tsx'
import { Connection, Notices } from './sections/status.tsx'
import { HostVolumes, Jobs, Plugins, Snapshots, Volumes } from './sections/tables.tsx'
import { useActions } from './use-actions.ts'
import { usePolled } from './use-polled.ts'
import { useSession } from './use-session.ts'

const FIRST_ROWS = 200

export function App(): JSX.Element {
  const { session, goTo, signIn } = useSession()
  const actions = useActions(session)
  const [search, setSearch] = useState('')
  const [limit, setLimit] = useState(FIRST_ROWS)
  const [wasReset, setWasReset] = useState(false)
  const query = { search: search.trim(), limit: String(limit), journal: 'false' }
  const { data, failure, isLate } = usePolled<Overview>(session, 'overview', query, actions.round)

  const isLockedOut = failure?.status === 403
  const isRegionGone = failure?.status === 404
  const world = isLockedOut || isRegionGone ? undefined : data

  useEffect(() => {
    if (actions.notice?.isAboutConnection) actions.dismiss()
    if (data) setWasReset(false)
  }, [data])

  function confirmReset(): void {
    const warning = session.token ? ' Tokens that were made since the start go too, and yours may be one.' : ''
    if (!confirm(`Reset the region "${session.region}" to its starting world?${warning}`)) return
    actions.perform(
      reset(() => {
        signIn('')
        setWasReset(true)
      }),
    )
  }

  return (
    <Page.Provider value={{ actions, search: query.search, showMore: () => setLimit(2 * limit) }}>
      <Header
        session={session}
        world={world}
        search={search}
        onSearch={setSearch}
        onRegion={goTo}
        onReset={confirmReset}
        onSignOut={() => signIn('')}
      />
      <main>
        {!isLockedOut && !isRegionGone && <Connection failure={failure} isLate={isLate} asOf={data?.clock.now} />}
        {isLockedOut && <SignIn refusal={session.token && failure.message} wasReset={wasReset} onToken={signIn} />}
        {isRegionGone && (
          <p id="problem" role="alert">
            There is no region "{session.region}". It may have been deleted, or the emulator restarted.{' '}
            <button onClick={() => goTo(HOME_REGION)}>Go to {HOME_REGION}</button>
          </p>
        )}
        {world && (
          <>
            <Problems world={world} />
            <div class="columns">
              <div>
                <Claims world={world} />
                <Jobs world={world} />
                <Volumes world={world} />
                <HostVolumes world={world} />
                <Snapshots world={world} />
                <Plugins world={world} />
              </div>
              <div>
                <Faults world={world} />
                <Rules world={world} />
                <Journal session={session} />
              </div>
            </div>
          </>
        )}
        <Notices actions={actions} />
      </main>
    </Page.Provider>
  )
}
