// What the sections are built from.
import { createContext, type ComponentChildren, type JSX } from 'preact'
import { useContext } from 'preact/hooks'
import { RETAINED } from '../lang/limits.ts'
import type { Action, Actions } from './use-actions.ts'

/** What every section may need of the page. */
export const Page = createContext({} as { actions: Actions; search: string; showMore(): void })

/** Longer names may break anywhere. Shorter ones, like words, never do. */
const UNBROKEN = 24

export function Name({ text, namespace }: { text: string; namespace?: string | null }): JSX.Element {
  return (
    <>
      <code class={text.length > UNBROKEN ? 'long' : 'short'}>{text}</code>
      {namespace && namespace !== 'default' && <span class="quiet"> in {namespace}</span>}
    </>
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

/** In the units that `nomad volume status` uses. */
export function Size({ bytes }: { bytes: number }): JSX.Element {
  const units = ['B', 'KiB', 'MiB', 'GiB', 'TiB', 'PiB', 'EiB']
  const power = bytes < 1 ? 0 : Math.floor(Math.log2(bytes) / 10)
  return <span class="short">{`${Number((bytes / 1024 ** power).toFixed(1))} ${units[power]}`}</span>
}

/** Its row is about to go, so the focus moves to the section, where one more key press does no harm. */
export function RowButton({ label, about, action }: { label: string; about: string; action: Action }): JSX.Element {
  const { actions } = useContext(Page)
  const isBusy = actions.isBusy(action)
  return (
    <button
      class="small"
      aria-label={`${label} ${about}`}
      aria-disabled={isBusy}
      onClick={({ currentTarget }) => {
        actions.perform(action)
        currentTarget.closest('section')?.querySelector('h2')?.focus({ preventScroll: true })
      }}
    >
      {isBusy ? 'Working…' : label}
    </button>
  )
}

interface SectionProps {
  id: string
  title: string
  count?: number
  /** Beside the title. */
  tools?: ComponentChildren
  children: ComponentChildren
}

export function Section({ id, title, count, tools, children }: SectionProps): JSX.Element {
  return (
    <section id={id} aria-labelledby={`${id}-title`}>
      <div class="heading">
        <h2 id={`${id}-title`} tabIndex={-1}>
          {title} {count ? <span class="quiet">{count}</span> : null}
        </h2>
        {tools}
      </div>
      {children}
    </section>
  )
}

interface RowsProps {
  what: string
  shown: number
  total: number
  /** What to say when there are none. */
  none: string
  search: string
  showMore(): void
  children: ComponentChildren
}

/** Rows that scroll, and a word on those that are not shown. */
export function Rows({ what, shown, total, none, search, showMore, children }: RowsProps): JSX.Element {
  if (total === 0) return <p class="quiet">{search ? `No ${what} match "${search}".` : none}</p>
  return (
    <>
      <div class="scrolls" role="group" aria-label={`The ${what}`} tabIndex={0}>
        {children}
      </div>
      {shown < total && (
        <p class="more quiet">
          Showing {shown} of {total} {what}. Search finds the others.{' '}
          {shown < RETAINED.entries && (
            <button class="small" onClick={showMore}>
              Show more
            </button>
          )}
        </p>
      )}
    </>
  )
}

type ListProps = Pick<SectionProps, 'id' | 'title'> & Pick<RowsProps, 'what' | 'shown' | 'total' | 'none' | 'children'>

/** A section that the page's search narrows. */
export function List({ id, title, ...rows }: ListProps): JSX.Element {
  const { search, showMore } = useContext(Page)
  return (
    <Section id={id} title={title} count={rows.total}>
      <Rows {...rows} search={search} showMore={showMore} />
    </Section>
  )
}

interface TableProps<Row> {
  rows: Row[]
  keyOf: (row: NoInfer<Row>) => string
  /** By heading. One that is empty in every row is left out. */
  columns: Record<string, (row: Row) => ComponentChildren>
}

/** On a narrow screen each row becomes a card, whose cells are labelled from `data-label`. */
export function Table<Row>({ rows, keyOf, columns }: TableProps<Row>): JSX.Element {
  const shown = Object.entries(columns).filter(([, cell]) => rows.some(cell))
  return (
    <table>
      <thead>
        <tr>
          {shown.map(([heading]) => (
            <th key={heading}>{heading}</th>
          ))}
        </tr>
      </thead>
      <tbody>
        {rows.map((row) => (
          <tr key={keyOf(row)}>
            {shown.map(([heading, cell]) => (
              <td key={heading} data-label={heading}>
                {cell(row) || null}
              </td>
            ))}
          </tr>
        ))}
      </tbody>
    </table>
  )
}

export function fieldsOf(form: HTMLFormElement): Record<string, string | undefined> {
  return Object.fromEntries([...new FormData(form)].map(([name, value]) => [name, String(value).trim() || undefined]))
}
