import type { JSX } from 'preact'
import { HOME_REGION } from '../../domain/region.ts'
import type { Overview } from '../../world/overview/shape.ts'
import type { Session } from '../api.ts'
import { Time } from '../parts.tsx'

interface Props {
  session: Session
  world: Overview | undefined
  search: string
  onSearch(text: string): void
  onRegion(name: string): void
  onReset(): void
  onSignOut(): void
}

export function Header({ session, world, search, onSearch, onRegion, onReset, onSignOut }: Props): JSX.Element {
  const regions = [...new Set([HOME_REGION, ...(world?.regions ?? []), session.region])]
  return (
    <header>
      <h1>nomad-csi-mock</h1>
      <span id="conditions">{world && <Conditions world={world} />}</span>
      {world && (
        <input
          type="search"
          placeholder="Find a volume, job or node"
          aria-label="Find a volume, job or node"
          value={search}
          onInput={({ currentTarget }) => onSearch(currentTarget.value)}
        />
      )}
      <label>
        Region{' '}
        <select value={session.region} onChange={({ currentTarget }) => onRegion(currentTarget.value)}>
          {regions.map((name) => (
            <option key={name}>{name}</option>
          ))}
        </select>
      </label>
      <a href="/_mock/docs">API</a>
      {session.token && <button onClick={onSignOut}>Sign out</button>}
      {world && (
        <button class="bad" onClick={onReset}>
          Reset
        </button>
      )}
    </header>
  )
}

function Conditions({ world: { clock, quirks } }: { world: Overview }): JSX.Element {
  const conditions = [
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
