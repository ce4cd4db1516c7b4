import type { JSX } from 'preact'
import type { Overview } from '../../world/overview/shape.ts'
import { List, Name } from '../parts.tsx'

const NONE = 'Nothing is blocked, waiting, stuck, stalled or leaked.'

export function Problems({ world: { problems, totals } }: { world: Overview }): JSX.Element {
  return (
    <List
      id="problems"
      title="Needs attention"
      what="problems"
      shown={problems.length}
      total={totals.problems}
      none={NONE}
    >
      <ul>
        {problems.map(({ kind, id, name, namespace, reason, remedy }) => (
          <li key={kind + id}>
            <div>
              <span class="kind">{kind}</span>
              <Name text={name} namespace={namespace} />
            </div>
            <p>{reason}</p>
            <p class="remedy">{remedy}</p>
          </li>
        ))}
      </ul>
    </List>
  )
}
