// For each volume, its holders on the left, with a line from each to the volume.
import type { JSX } from 'preact'
import { groupBy } from '../../lang/collections.ts'
import type { Overview } from '../../world/overview/shape.ts'
import { release } from '../actions.ts'
import { List, Name, RowButton } from '../parts.tsx'

type Claim = Overview['claims'][number]

const NONE = 'No volume is claimed. Run a job that mounts one, or POST /_mock/claims.'

export function Claims({ world: { claims, totals } }: { world: Overview }): JSX.Element {
  const byVolume = groupBy(claims, ({ namespace, volume }) => `${namespace} ${volume}`)
  return (
    <List id="claims" title="Claims" what="claims" shown={claims.length} total={totals.claims} none={NONE}>
      {[...byVolume].map(([key, holders]) => (
        <div key={key} class="claimed">
          <h3>
            <span>
              <Name text={holders[0].volume} namespace={holders[0].namespace} />
            </span>
          </h3>
          <ul>
            {holders.map((claim) => (
              <Holder key={claim.allocation} claim={claim} />
            ))}
          </ul>
        </div>
      ))}
    </List>
  )
}

function Holder({ claim }: { claim: Claim }): JSX.Element {
  const { allocation, name, node, volume, mode, state } = claim
  return (
    <li>
      <div class="holder">
        <div>
          <Name text={name} /> <span class="quiet">on {node}</span>{' '}
          <code class="short quiet" title={allocation}>
            {allocation.slice(0, 8)}
          </code>
        </div>
        <RowButton
          label={state === 'stuck' ? 'Retry' : 'Release'}
          about={`${name} on ${volume}`}
          action={release(claim)}
        />
      </div>
      <span class={`line ${state === 'held' ? mode : state}`}>{state === 'held' ? `${mode}s` : state}</span>
    </li>
  )
}
