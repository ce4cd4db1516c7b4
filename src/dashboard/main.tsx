import { render } from 'preact'
import { App } from './app.tsx'

// The second click of a double click would act again, and by then on the row that has moved up.
document.addEventListener(
  'click',
  (event) => {
    if (event.detail < 2 || !(event.target instanceof HTMLButtonElement)) return
    event.preventDefault()
    event.stopPropagation()
  },
  { capture: true },
)

render(<App />, document.body)
