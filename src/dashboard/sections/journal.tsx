import type { JSX } from 'preact'
import { useContext, useRef } from 'preact/hooks'
import type { Activity } from '../../world/overview/shape.ts'
import { Rows, Section, useTabIndex } from '../lists.tsx'
import { Page } from '../page.ts'
import { Name, several, Time, VolumeLink } from '../parts.tsx'
import { usePolled } from '../use-polled.ts'

type Row = Activity['rows'][number]

export function Journal({ title }: { title: string }): JSX.Element {
  const { session, actions, selection, view, narrow } = useContext(Page)
  const onlyFailed = view.failed === 'true'
  const query = { ...selection, failed: String(onlyFailed) }
  const { data, failure } = usePolled<Activity>(session, 'overview/activity', query, actions.round)

  // New requests would push the row that is being copied out of the list.
  const list = useRef<HTMLOListElement>(null)
  const shown = useRef(data)
  const isPaused = holdsSelection(list.current)
  if (!isPaused) shown.current = data
  const { rows = [], total = 0 } = shown.current ?? {}

  const tools = (
    <label class="short">
      <input type="checkbox" checked={onlyFailed} onChange={() => narrow({ failed: String(!onlyFailed) })} /> Failures
    </label>
  )
  return (
    <Section id="journal" title={title} count={total} tools={tools}>
      {failure && (
        <p class="bad">
          The journal cannot be loaded{total > 0 && ', so this may be out of date'}. {failure.message}
        </p>
      )}
      {!failure && !data && <p class="quiet">Loading…</p>}
      {(total > 0 || (data && !failure)) && (
        <Rows
          what="entries"
          shown={rows.length}
          total={total}
          none={onlyFailed ? 'Nothing has failed.' : 'No requests yet.'}
        >
          <ol ref={list}>
            {rows.map((row) => (
              <Entry key={row.key} row={row} />
            ))}
          </ol>
        </Rows>
      )}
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
        {request && <Request request={request} />}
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

/** The line of a request, and what its body names and its path does not. */
function Request({ request: { method, url, subjects } }: { request: NonNullable<Row['request']> }): JSX.Element {
  const inPath = url.replace(/\?.*/s, '').split('/').slice(3)
  const others = subjects.filter(({ name }) => !inPath.includes(name))
  return (
    <>
      <code class="long">{`${method} ${url}`}</code>{' '}
      {several(
        others.map(({ kind, name, namespace }) => (
          <span>
            {kind !== 'name' && <span class="quiet">{kind} </span>}
            {kind === 'volume' ? (
              <VolumeLink volume={name} namespace={namespace} />
            ) : (
              <Name text={name} namespace={kind === 'name' ? null : namespace} />
            )}
          </span>
        )),
      )}
    </>
  )
}

function Call({
  call: { rpc, plugin, volume, code, secretKeys, request },
}: {
  call: Row['calls'][number]
}): JSX.Element {
  return (
    <details>
      <summary tabIndex={useTabIndex()}>
        {rpc} {volume && <Name text={volume} />} {code !== 'OK' && <span class="bad">{code}</span>}
      </summary>
      <pre>{JSON.stringify({ plugin, ...request, secretKeys }, null, 2)}</pre>
    </details>
  )
}
