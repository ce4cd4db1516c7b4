import { render } from 'preact'
import { App } from './app.tsx'

// The second click of a double click would act again, and by then on the row that has moved up. A button with
// `data-repeats` is meant to be clicked again and again.
document.addEventListener(
  'click',
  (event) => {
    const { detail, target } = event
    if (detail < 2 || !(target instanceof HTMLButtonElement) || 'repeats' in target.dataset) return
    event.preventDefault()
    event.stopPropagation()
  },
  { capture: true },
)

render(<App />, document.body)
