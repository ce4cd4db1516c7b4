// For each volume, its holders on the left, with a line from each to the volume.
import type { JSX } from 'preact'
import { groupBy } from '../../lang/collections.ts'
import type { Overview, Row } from '../../world/overview/shape.ts'
import { release } from '../actions.ts'
import { List } from '../lists.tsx'
import { Name, RowButton, Status, VolumeLink } from '../parts.tsx'

export function Claims({ world, none }: { world: Overview; none: string }): JSX.Element {
  const byVolume = groupBy(world.claims, ({ namespace, volume }) => `${namespace} ${volume}`)
  return (
    <List world={world} name="claims" title="Claims" none={none}>
      {[...byVolume].map(([key, holders]) => (
        <div key={key} class="claimed">
          <h3>
            <VolumeLink volume={holders[0].volume} namespace={holders[0].namespace} />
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

function Holder({ claim }: { claim: Row<'claims'> }): JSX.Element {
  const { allocation, name, status, node, nodeStatus, volume, mode, state } = claim
  return (
    <li>
      <div class="holder">
        <div>
          <Name text={name} /> <span class="quiet">on {node}</span>{' '}
          <code class="short quiet" title={allocation}>
            {allocation.slice(0, 8)}
          </code>{' '}
          {status && status !== 'running' && <Status status={status} />}{' '}
          {nodeStatus !== 'ready' && <Status status={nodeStatus}>node</Status>}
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
