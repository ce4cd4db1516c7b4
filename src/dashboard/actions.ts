import type { ClaimReply } from '../wire/claims/claim.ts'
import type { Overview } from '../world/overview/shape.ts'
import { ask, type Failure } from './api.ts'
import type { Action, Notice } from './use-actions.ts'

type Claim = Overview['claims'][number]

const good = (text: string): Notice => ({ tone: 'good', text })
const bad = (text: string): Notice => ({ tone: 'bad', text })

export function release(claim: Claim): Action {
  const { allocation, name, job, namespace, volume } = claim
  return {
    doing: `Releasing the claims of ${name} (${allocation.slice(0, 8)})`,
    async run(session) {
      const { stuck } = await ask<{ stuck: ClaimReply[] }>(session, 'DELETE', `claims/${allocation}`)
      if (stuck[0]) return bad(`"${stuck[0].volume}" is not released. Its claim is stuck: ${stuck[0].problem}`)
      if (job === null) return good(`Released "${volume}".`)

      const { claims } = await ask<Overview>(session, 'GET', 'overview', { query: { search: job, journal: 'false' } })
      const next = claims.find(
        (other) => other.namespace === namespace && other.volume === volume && other.name === name,
      )
      if (!next) return good(`Released "${volume}". The job "${job}" has not claimed it again.`)
      const successor = `allocation ${next.allocation.slice(0, 8)} on ${next.node}`
      return bad(
        `Released "${volume}", but the job "${job}" took it again, with ${successor}. Stop the job to free it.`,
      )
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
