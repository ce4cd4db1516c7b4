// The frames of the page: sections, and the lists and tables in them.
import { createContext, type ComponentChildren, type JSX } from 'preact'
import { useContext } from 'preact/hooks'
import { RETAINED } from '../lang/limits.ts'
import type { ListName, Overview } from '../world/overview/shape.ts'
import { Page } from './page.ts'

interface SectionProps {
  id: string
  title: ComponentChildren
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

/** On the heading of the element's section, one more press of Enter does no harm. */
export function focusHeading(element: Element): void {
  element.closest('section')?.querySelector('h2')?.focus({ preventScroll: true })
}

const IsInScroller = createContext(false)

/** For a link or a button. In a `Scroller` the arrow keys reach it, and Tab does not. */
export function useTabIndex(): number {
  return useContext(IsInScroller) ? -1 : 0
}

const ARROW_STEPS: Record<string, number | undefined> = { ArrowDown: 1, ArrowUp: -1 }

/** Rows that scroll, and are one stop for Tab however many they are. */
export function Scroller({ what, children }: { what: string; children: ComponentChildren }): JSX.Element {
  return (
    <div
      class="scrolls"
      role="group"
      aria-label={`The ${what}`}
      aria-describedby="arrow-keys"
      tabIndex={0}
      onKeyDown={(event) => {
        const step = ARROW_STEPS[event.key]
        const stops = [...event.currentTarget.querySelectorAll<HTMLElement>('[tabindex]')]
        const next = step && stops[stops.indexOf(event.target as HTMLElement) + step]
        if (!next) return
        event.preventDefault()
        next.focus()
      }}
    >
      <IsInScroller.Provider value={true}>{children}</IsInScroller.Provider>
    </div>
  )
}

interface RowsProps {
  what: string
  shown: number
  total: number
  /** What to say when there are none. */
  none: string
  children: ComponentChildren
}

/** Rows that the page's search narrows, and a word on those that are not shown. */
export function Rows({ what, shown, total, none, children }: RowsProps): JSX.Element {
  const { selection, showMore } = useContext(Page)
  if (total === 0) return <p class="quiet">{selection.search ? `No ${what} match the search.` : none}</p>
  return (
    <>
      <Scroller what={what}>{children}</Scroller>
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

interface ListProps extends Pick<RowsProps, 'none' | 'children'> {
  world: Overview
  name: ListName
  title: string
}

/** The section of one of the overview's lists. */
export function List({ world, name, title, ...rows }: ListProps): JSX.Element {
  const what = name.replace(/[A-Z]/, (capital) => ` ${capital.toLowerCase()}`)
  const total = world.totals[name]
  return (
    <Section id={what.replace(' ', '-')} title={title} count={total}>
      <Rows {...rows} what={what} shown={world[name].length} total={total} />
    </Section>
  )
}

interface TableProps<Row> {
  rows: Row[]
  keyOf: (row: NoInfer<Row>) => string
  /** By heading. A column that is empty in every row is left out. */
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
