// What a test has arranged: faults, exit rules and stubs.
import type { ComponentChildren, JSX } from 'preact'
import { useContext, useState } from 'preact/hooks'
import { NEVER, runTimeOf } from '../../domain/allocations/exit-rule.ts'
import { GRPC_CODE_NAMES, RPCS } from '../../domain/plugins/grpc.ts'
import type { Overview } from '../../world/overview/shape.ts'
import { addFault, remove } from '../actions.ts'
import { focusHeading, Scroller, Section } from '../lists.tsx'
import { Page } from '../page.ts'
import { fieldsOf, Name, RowButton } from '../parts.tsx'

const words = (...parts: (string | false | 0 | undefined)[]): string => parts.filter(Boolean).join(' ')
const timesOf = (count: number): string => (count === 1 ? 'once' : `${count} times`)

export function Faults({ world: { faults } }: { world: Overview }): JSX.Element {
  return (
    <Section id="faults" title="Faults" count={faults.length}>
      {faults.length === 0 ? (
        <p class="quiet">Nothing is set to fail.</p>
      ) : (
        <Scroller what="faults">
          <ul class="rules">
            {faults.map(({ id, rpc, plugin, volume, method, path, effect, struck, skip, times }) => (
              <Rule key={id} kind="faults" id={id} target={rpc ?? words(method, path)}>
                {words(volume && `on ${volume}`, plugin && `of ${plugin}`, effect)}
                <small>
                  {words(
                    struck ? `Struck ${timesOf(struck)}.` : 'Has not struck.',
                    skip && `Skips ${skip} more.`,
                    times && `${times} left.`,
                  )}
                </small>
              </Rule>
            ))}
          </ul>
        </Scroller>
      )}
      <FaultForm />
    </Section>
  )
}

export function Rules({ world: { exits, stubs } }: { world: Overview }): JSX.Element | null {
  if (exits.length + stubs.length === 0) return null
  return (
    <Section id="rules" title="Exit rules and stubs" count={exits.length + stubs.length}>
      <Scroller what="exit rules and stubs">
        <ul class="rules">
          {exits.map((rule) => (
            <Rule key={rule.id} kind="exits" id={rule.id} target={rule.job}>
              {effectOf(rule)}
              <small>
                {words(
                  rule.applied ? `Applied ${timesOf(rule.applied)}.` : 'Has not applied.',
                  rule.times && `${rule.times} left.`,
                )}
              </small>
            </Rule>
          ))}
          {stubs.map(({ id, method, path, status = 200, answered }) => (
            <Rule key={id} kind="stubs" id={id} target={words(method, path)}>
              answers {status}
              <small>{answered ? `Answered ${timesOf(answered)}.` : 'Has not answered.'}</small>
            </Rule>
          ))}
        </ul>
      </Scroller>
    </Section>
  )
}

function effectOf(rule: Overview['exits'][number]): string {
  const { namespace, task, code = 0, stopsAfter } = rule
  const after = runTimeOf(rule)
  return words(
    namespace && `in ${namespace}`,
    task && `task ${task}`,
    after === NEVER ? 'runs until it is stopped' : `exits with ${code} ${rule.after ? `after ${after}` : 'at once'}`,
    stopsAfter && `and takes ${stopsAfter} to obey a stop`,
  )
}

interface RuleProps {
  kind: Parameters<typeof remove>[0]
  id: string
  target: string
  children: ComponentChildren
}

function Rule({ kind, id, target, children }: RuleProps): JSX.Element {
  return (
    <li>
      <code class="short quiet">{id}</code>
      <div>
        <Name text={target} /> {children}
      </div>
      <RowButton label="Remove" about={id} action={remove(kind, id)} />
    </li>
  )
}

function FaultForm(): JSX.Element {
  const { actions } = useContext(Page)
  const [code, setCode] = useState('UNAVAILABLE')
  return (
    <form
      id="add-fault"
      onSubmit={(event) => {
        event.preventDefault()
        const { times, delayMs, ...texts } = fieldsOf(event.currentTarget)
        actions.perform(
          addFault({ ...texts, times: Number(times) || undefined, delayMs: Number(delayMs) || undefined }),
        )
        focusHeading(event.currentTarget)
      }}
    >
      <label>
        Call
        <select name="rpc">
          {RPCS.map((rpc) => (
            <option key={rpc}>{rpc}</option>
          ))}
        </select>
      </label>
      <label>
        Fails with
        <select name="code" value={code} onChange={({ currentTarget }) => setCode(currentTarget.value)}>
          {GRPC_CODE_NAMES.map((name) => (
            <option key={name}>{name}</option>
          ))}
          <option value="">nothing, only slow</option>
        </select>
      </label>
      <div>
        <label>
          Volume <input name="volume" placeholder="any" />
        </label>
        <label>
          Times <input name="times" type="number" min="1" placeholder="always" />
        </label>
        <label>
          Delay, ms <input name="delayMs" type="number" min="1" placeholder="none" required={code === ''} />
        </label>
        <button>Add fault</button>
      </div>
    </form>
  )
}
