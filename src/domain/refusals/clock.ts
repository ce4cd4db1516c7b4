// Why a move of the clock stopped short. All that was due until then has happened, and nothing later has.
import { inMiB, LIMITS } from '../../lang/limits.ts'
import { formatTime } from '../../lang/time.ts'
import { Refusal } from '../refusal.ts'

export function moveTooLong(time: number, cause: 'work' | 'records'): Refusal {
  const limit = cause === 'work' ? `${LIMITS.moveWork} pieces of work` : `${inMiB(LIMITS.storeBytes)} of new records`
  return new Refusal(
    400,
    `the clock stopped at ${formatTime(time)}, because one move may take no more than the limit of ${limit}`,
    'All that was due until then has happened. Move on from there, or end the work that repeats.',
  )
}

export const moveEnded = (time: number): Refusal =>
  new Refusal(
    409,
    `the clock stopped at ${formatTime(time)}, because a reset, a restore or a shutdown ended the move`,
    'Await a move of the clock before the next reset.',
  )
