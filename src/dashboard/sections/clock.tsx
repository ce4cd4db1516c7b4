import type { JSX } from 'preact'
import { useContext } from 'preact/hooks'
import { formatDuration } from '../../lang/duration.ts'
import type { Overview } from '../../world/overview/shape.ts'
import { changeClock } from '../actions.ts'
import { Scroller, Section } from '../lists.tsx'
import { Page } from '../page.ts'
import { fieldsOf, Time } from '../parts.tsx'

export function Clock({ world: { clock, lockstep } }: { world: Overview }): JSX.Element {
  const { now, frozen, due } = clock
  const { actions } = useContext(Page)
  const change = (doing: string, body: object) => () => actions.perform(changeClock(doing, body))
  const tools = (
    <form
      onSubmit={(event) => {
        event.preventDefault()
        change('Advancing the clock', fieldsOf(event.currentTarget))()
      }}
    >
      <button
        type="button"
        data-repeats
        title="Go to the next due time"
        onClick={change('Going to the next due time', { next: true })}
      >
        Next
      </button>
      <button
        type="button"
        title="Play on until only recurring or distant work is left"
        onClick={change('Settling', { settle: true })}
      >
        Settle
      </button>
      <span class="short">
        <button data-repeats>Advance</button>{' '}
        <input name="advance" aria-label="Advance by" defaultValue="1m" required />
      </span>
      <button type="button" onClick={change('Changing the clock', { frozen: !frozen })}>
        {frozen ? 'Unfreeze' : 'Freeze'}
      </button>
    </form>
  )
  return (
    <Section id="clock" title="Clock" tools={tools}>
      {due.length === 0 ? (
        <p class="quiet">No work is due.</p>
      ) : (
        <Scroller what="work that is due">
          <ol>
            {due.map(({ time, what }, position) => (
              <li key={position}>
                <span class="short">{timeUntil(time, now)}</span>
                <span class="long">{what}</span>
                <span class="quiet">
                  <Time at={time} withDate={time.slice(0, 10) !== now.slice(0, 10)} />
                </span>
              </li>
            ))}
          </ol>
        </Scroller>
      )}
      {frozen && due.length > 0 && (
        <p class="more warning">
          {lockstep
            ? 'In lockstep, this happens when your tool waits for it, or when you move the clock.'
            : 'The clock is frozen, so this waits until you move it.'}
        </p>
      )}
    </Section>
  )
}

function timeUntil(time: string, now: string): string {
  const milliseconds = Date.parse(time) - Date.parse(now)
  const rounded = milliseconds < 1000 ? milliseconds : Math.round(milliseconds / 1000) * 1000
  return rounded > 0 ? `in ${formatDuration(BigInt(rounded) * 1_000_000n)}` : 'now'
}
