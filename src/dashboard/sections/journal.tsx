import type { JSX } from 'preact'
import { useContext, useRef, useState } from 'preact/hooks'
import type { Activity } from '../../world/overview/shape.ts'
import type { Session } from '../api.ts'
import { Name, Page, Rows, Section, Time } from '../parts.tsx'
import { usePolled } from '../use-polled.ts'

type Row = Activity['rows'][number]

const FIRST_ROWS = 100

export function Journal({ session }: { session: Session }): JSX.Element {
  const { actions } = useContext(Page)
  const [search, setSearch] = useState('')
  const [onlyFailed, setOnlyFailed] = useState(false)
  const [limit, setLimit] = useState(FIRST_ROWS)
  const query = { search: search.trim(), failed: String(onlyFailed), limit: String(limit) }
  const { data } = usePolled<Activity>(session, 'overview/activity', query, actions.round)

  // New requests would push the row that is being copied out of the list.
  const list = useRef<HTMLOListElement>(null)
  const shown = useRef(data)
  const isPaused = holdsSelection(list.current)
  if (!isPaused) shown.current = data
  const { rows = [], total = 0 } = shown.current ?? {}

  const tools = (
    <>
      <label class="short">
        <input type="checkbox" checked={onlyFailed} onChange={() => setOnlyFailed(!onlyFailed)} /> Failures
      </label>
      <input
        type="search"
        placeholder="Search"
        aria-label="Search the journal"
        value={search}
        onInput={({ currentTarget }) => setSearch(currentTarget.value)}
      />
    </>
  )
  const none = onlyFailed ? 'Nothing has failed.' : 'No requests yet.'
  return (
    <Section id="journal" title="Journal" count={total} tools={tools}>
      <Rows
        what="entries"
        shown={rows.length}
        total={total}
        none={none}
        search={query.search}
        showMore={() => setLimit(2 * limit)}
      >
        <ol ref={list}>
          {rows.map((row) => (
            <Entry key={row.key} row={row} />
          ))}
        </ol>
      </Rows>
      {isPaused && <p class="more quiet">Paused while text is selected.</p>}
    </Section>
  )
}

function holdsSelection(element: Element | null): boolean {
  const selection = getSelection()
  const isTyping = document.activeElement instanceof HTMLInputElement
  return Boolean(selection && !selection.isCollapsed && !isTyping && element?.contains(selection.anchorNode))
}

function Entry({ row: { time, count, request, calls, callCount } }: { row: Row }): JSX.Element {
  const isGood = request ? request.status > 0 && request.status < 400 : calls.every(({ code }) => code === 'OK')
  return (
    <li>
      <span class={isGood ? 'good' : 'bad'}>{request ? request.status || 'lost' : 'CSI'}</span>
      <div>
        <span class="when quiet">
          {count > 1 && <span class="tag">{count} times</span>} <Time at={time} withDate={false} />
        </span>
        {request && <code class="long">{`${request.method} ${request.url}`}</code>}
        {request?.error && <p class="bad">{request.error}</p>}
        {request?.hint && <p class="hint">{request.hint}</p>}
        {calls.map((call, position) => (
          <Call key={position} call={call} />
        ))}
        {callCount > calls.length && <p class="quiet">and {callCount - calls.length} more calls</p>}
      </div>
    </li>
  )
}

function Call({
  call: { rpc, plugin, volume, code, secretKeys, request },
}: {
  call: Row['calls'][number]
}): JSX.Element {
  return (
    <details>
      <summary>
        {rpc} {volume && <Name text={volume} />} {code !== 'OK' && <span class="bad">{code}</span>}
      </summary>
      <pre>{JSON.stringify({ plugin, ...request, secretKeys }, null, 2)}</pre>
    </details>
  )
}
