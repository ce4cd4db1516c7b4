// The small things that rows are made of.
import type { ComponentChildren, JSX } from 'preact'
import { useContext } from 'preact/hooks'
import { DEFAULT_NAMESPACE } from '../domain/acl/records.ts'
import { formatBinarySize } from '../lang/size.ts'
import { focusHeading, useTabIndex } from './lists.tsx'
import { Page } from './page.ts'
import type { Action } from './use-actions.ts'
import { urlOf, type View } from './use-view.ts'

/** Longer names may break anywhere. Shorter ones, like words, never do. */
const UNBROKEN = 24

export function Name({ text, namespace }: { text: string; namespace?: string | null }): JSX.Element {
  return (
    <>
      <code class={text.length > UNBROKEN ? 'long' : 'short'}>{text}</code>
      <InNamespace namespace={namespace} />
    </>
  )
}

function InNamespace({ namespace }: { namespace?: string | null }): JSX.Element | null {
  return namespace && namespace !== DEFAULT_NAMESPACE ? <span class="quiet"> in {namespace}</span> : null
}

/** To another view of the same region. */
export function Link({ to, children }: { to: Partial<View>; children: ComponentChildren }): JSX.Element {
  const { view, open } = useContext(Page)
  const target = { region: view.region, ...to }
  return (
    <a
      href={urlOf(target)}
      tabIndex={useTabIndex()}
      onClick={(event) => {
        if (event.ctrlKey || event.metaKey || event.shiftKey) return
        event.preventDefault()
        open(target)
      }}
    >
      {children}
    </a>
  )
}

interface VolumeLinkProps {
  volume: string
  namespace: string | null
  /** Where the row has named the namespace already. */
  isBare?: boolean
}

export function VolumeLink({ volume, namespace, isBare }: VolumeLinkProps): JSX.Element {
  return (
    <span>
      <Link to={{ volume, namespace: namespace ?? DEFAULT_NAMESPACE }}>
        <Name text={volume} />
      </Link>
      {!isBare && <InNamespace namespace={namespace} />}
    </span>
  )
}

const FEW = 8

/** Nothing for no items, so that a table can leave out an empty column. */
export function several(items: JSX.Element[]): JSX.Element | false {
  return (
    items.length > 0 && (
      <span class="several">
        {items.slice(0, FEW)}
        {items.length > FEW && <span class="quiet short">and {items.length - FEW} more</span>}
      </span>
    )
  )
}

export function names(texts: string[]): JSX.Element | false {
  return several(texts.map((text) => <Name key={text} text={text} />))
}

const TONES = {
  good: ['running', 'ready'],
  bad: ['failed', 'lost', 'down', 'purged'],
  warning: ['queued', 'stopping', 'unknown', 'disconnected', 'draining', 'ineligible', 'unlisted'],
}

/** A status in its colour, after whatever it is given as `children`. */
export function Status({ status, children }: { status: string; children?: ComponentChildren }): JSX.Element {
  const [tone = ''] = Object.entries(TONES).find(([, statuses]) => statuses.includes(status)) ?? []
  return (
    <span class={`short ${tone}`}>
      {children} {status}
    </span>
  )
}

/** `2030-01-01 03:00:00`, in UTC like all of the emulator's times. */
export function Time({ at, withDate = true }: { at: string; withDate?: boolean }): JSX.Element {
  return (
    <time dateTime={at} title={at}>
      {at.slice(withDate ? 0 : 11, 19).replace('T', ' ')}
    </time>
  )
}

export function Size({ bytes }: { bytes: number }): JSX.Element {
  return <span class="short">{formatBinarySize(bytes)}</span>
}

/** The button's row is about to go, so the focus moves to the section. */
export function RowButton({ label, about, action }: { label: string; about: string; action: Action }): JSX.Element {
  const { actions } = useContext(Page)
  const isBusy = actions.isBusy(action)
  return (
    <button
      class="small"
      tabIndex={useTabIndex()}
      aria-label={`${label} ${about}`}
      aria-disabled={isBusy}
      onClick={({ currentTarget }) => {
        actions.perform(action)
        focusHeading(currentTarget)
      }}
    >
      {isBusy ? 'Working…' : label}
    </button>
  )
}

export function fieldsOf(form: HTMLFormElement): Record<string, string | undefined> {
  return Object.fromEntries([...new FormData(form)].map(([name, value]) => [name, String(value).trim() || undefined]))
}
