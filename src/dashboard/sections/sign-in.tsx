import type { JSX } from 'preact'
import { fieldsOf } from '../parts.tsx'

interface Props {
  /** Why the token that was given is no good. Empty without one. */
  refusal: string
  wasReset: boolean
  onToken(token: string): void
}

export function SignIn({ refusal, wasReset, onToken }: Props): JSX.Element {
  return (
    <form
      id="sign-in"
      onSubmit={(event) => {
        event.preventDefault()
        onToken(fieldsOf(event.currentTarget).token ?? '')
      }}
    >
      <h2>ACLs are on</h2>
      {(refusal || wasReset) && (
        <p id="problem" role="alert">
          {refusal || 'The reset has worked, and has removed your token with the rest.'}
        </p>
      )}
      <p>The dashboard needs a management token, which it keeps in this tab only.</p>
      <p>
        Without <code class="short">--root-token</code>, get one with <code class="short">nomad acl bootstrap</code>:
        once after the start, and again after each reset.
      </p>
      <label>
        Token <input name="token" type="password" autocomplete="off" required />
      </label>{' '}
      <button>Sign in</button>
    </form>
  )
}
