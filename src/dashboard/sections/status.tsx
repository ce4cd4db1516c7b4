// What the page says about itself: that its data is old, and how an action went.
import type { JSX } from 'preact'
import type { Failure } from '../api.ts'
import { Time } from '../parts.tsx'
import type { Actions } from '../use-actions.ts'

interface ConnectionProps {
  failure?: Failure
  isLate?: boolean
  /** The emulated time of the data that is shown, if any is. */
  asOf?: string
}

export function Connection({ failure, isLate, asOf }: ConnectionProps): JSX.Element | null {
  if (!failure && !isLate) return null
  return (
    <p id="problem" role="alert">
      {failure?.message ?? 'The emulator is slow to answer.'} Still trying.{' '}
      {asOf && (
        <>
          What you see is from <Time at={asOf} withDate={false} />, and may be out of date.
        </>
      )}
    </p>
  )
}

/** The notice floats, so that no button moves under the pointer. */
export function Notices({ actions: { notice, dismiss } }: { actions: Actions }): JSX.Element {
  return (
    <div id="notice" role="status">
      {notice && (
        <p class={notice.tone}>
          <span>{notice.text}</span>
          {notice.tone !== 'busy' && (
            <button class="small" onClick={dismiss}>
              Dismiss
            </button>
          )}
        </p>
      )}
    </div>
  )
}
