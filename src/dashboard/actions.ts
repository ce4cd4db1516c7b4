import { RETAINED } from '../lang/limits.ts'
import type { Overview, Row } from '../world/overview/shape.ts'
import { ask, type Failure, type Session } from './api.ts'
import type { Action, Notice } from './use-actions.ts'

type Claim = Row<'claims'>

const good = (text: string): Notice => ({ tone: 'good', text })
const bad = (text: string): Notice => ({ tone: 'bad', text })

const quotedVolumes = (claims: Claim[]): string =>
  new Intl.ListFormat('en').format(new Set(claims.map(({ volume }) => `"${volume}"`)))

/** Releases all the claims of the claim's allocation. */
export function release(claim: Claim): Action {
  const { allocation, name } = claim
  return {
    doing: `Releasing the claims of ${name} (${allocation.slice(0, 8)})`,
    async run(session) {
      const before = await claimsOfHolder(session, claim)
      await ask(session, 'DELETE', `claims/${allocation}`)
      return outcomeOfRelease(claim, before, await claimsOfHolder(session, claim))
    },
  }
}

/** The claims of the claim's job, or without one of its allocation. */
async function claimsOfHolder(session: Session, { allocation, job, namespace }: Claim): Promise<Claim[]> {
  const query = { search: job ?? allocation, limit: String(RETAINED.entries), journal: 'false' }
  const { claims } = await ask<Overview>(session, 'GET', 'overview', { query })
  return claims.filter((other) => other.namespace === namespace && other.job === job)
}

function outcomeOfRelease({ allocation, job }: Claim, before: Claim[], after: Claim[]): Notice {
  const isOwn = (claim: Claim): boolean => claim.allocation === allocation
  const kept = after.filter(isOwn)
  const released = before.filter((claim) => isOwn(claim) && !kept.some(({ volume }) => volume === claim.volume))
  const known = new Set(before.map((claim) => claim.allocation))
  const retaken = after.filter(
    (claim) => !known.has(claim.allocation) && released.some(({ volume }) => volume === claim.volume),
  )
  const [[first], [successor]] = [kept, retaken]
  const sentences = [
    released.length > 0 && `Released ${quotedVolumes(released)}.`,
    first && `Not released: ${quotedVolumes(kept)}. ${whyKept(first)}`,
    successor &&
      `The job "${job}" took ${quotedVolumes(retaken)} again, with allocation ${successor.allocation.slice(0, 8)} on ` +
        `${successor.node}. Stop the job to free it.`,
  ]
  return (first || successor ? bad : good)(sentences.filter(Boolean).join(' '))
}

function whyKept({ problem, status, state, node, nodeStatus }: Claim): string {
  if (state === 'stuck') return `The claim is stuck: ${problem}`
  if (nodeStatus !== 'ready') return `The allocation was stopped, but ${node} is ${nodeStatus}.`
  return status === 'stopping' ? 'The allocation is stopping: see the clock.' : 'The release is under way.'
}

export function changeClock(doing: string, change: object): Action {
  return {
    doing,
    async run(session) {
      const { now, frozen, due } = await ask<Overview['clock']>(session, 'POST', 'clock', { body: change })
      const time = `The clock ${frozen ? 'is frozen at' : 'runs on from'} ${now.slice(0, 19).replace('T', ' ')}.`
      return good(due.length > 0 ? time : `${time} No work is due.`)
    },
  }
}

/** `kind` is the control's path. */
export function remove(kind: 'faults' | 'exits' | 'stubs', id: string): Action {
  return {
    doing: `Removing ${id}`,
    run: (session) => ask(session, 'DELETE', `${kind}/${id}`).then(() => good(`Removed ${id}.`)),
  }
}

export function addFault(fault: object): Action {
  return {
    doing: 'Adding the fault',
    run: (session) =>
      ask<{ id: string }>(session, 'POST', 'faults', { body: fault }).then(({ id }) => good(`Added ${id}.`)),
  }
}

/** `onSignedOut` is called if the token was no part of the starting world, and so went with the reset. */
export function reset(onSignedOut: () => void): Action {
  return {
    doing: 'Resetting',
    async run(session) {
      await ask(session, 'POST', 'reset')
      await ask(session, 'GET', 'clock').catch(({ status }: Failure) => status === 403 && onSignedOut())
      return good(`The region "${session.region}" is back at its start.`)
    },
  }
}
