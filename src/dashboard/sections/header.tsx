import type { JSX } from 'preact'
import { useContext } from 'preact/hooks'
import { HOME_REGION } from '../../domain/region.ts'
import type { Overview } from '../../world/overview/shape.ts'
import { Page } from '../page.ts'
import { Time } from '../parts.tsx'
import { urlOf } from '../use-view.ts'

interface Props {
  world: Overview | undefined
  onReset(): void
  onSignOut(): void
}

export function Header({ world, onReset, onSignOut }: Props): JSX.Element {
  const { session, view, open, narrow } = useContext(Page)
  const regions = [...new Set([HOME_REGION, ...(world?.regions ?? []), session.region])]
  return (
    <header>
      {world && (
        <a id="skip" href="#journal-title">
          Skip to the journal
        </a>
      )}
      <h1>nomad-csi-mock</h1>
      <span id="conditions">{world && <Conditions world={world} />}</span>
      {world && (
        <input
          type="search"
          placeholder={'Search, or "exact name"'}
          aria-label="Search"
          value={view.search}
          onInput={({ currentTarget }) => narrow({ search: currentTarget.value })}
        />
      )}
      <label>
        Region{' '}
        <select value={session.region} onChange={({ currentTarget }) => open({ region: currentTarget.value })}>
          {regions.map((name) => (
            <option key={name}>{name}</option>
          ))}
        </select>
      </label>
      <a href={urlOf({ region: session.region }, '/_mock/docs')}>API</a>
      {session.token && <button onClick={onSignOut}>Sign out</button>}
      {world && (
        <button class="bad" onClick={onReset}>
          Reset
        </button>
      )}
    </header>
  )
}

function Conditions({ world: { clock, lockstep, quirks } }: { world: Overview }): JSX.Element {
  const conditions = [
    ...(lockstep ? ['lockstep'] : []),
    ...(clock.frozen ? ['frozen'] : []),
    ...(clock.lag && clock.lag !== '0s' ? [`lag ${clock.lag}`] : []),
    ...quirks,
  ]
  return (
    <>
      <span class="short">
        <Time at={clock.now} /> UTC
      </span>
      {conditions.map((text) => (
        <span key={text} class="tag">
          {text}
        </span>
      ))}
    </>
  )
}
