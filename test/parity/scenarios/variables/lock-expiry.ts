// Locks with a TTL of 10s and a delay of 6s, side by side. Nomad frees one after twice its TTL and then its delay.
import { scenario, type Session } from '../../harness/scenario.ts'
import { ITEMS } from './_variables.ts'

type Action = (path: string) => [query: string, body: unknown]

const acquire =
  (holder = 'first', TTL = '10s', LockDelay = '6s'): Action =>
  (path) => ['lock-acquire', { Lock: { ID: `${holder} ${path}`, TTL, LockDelay } }]
const renew: Action = (path) => ['lock-renew', { Lock: { ID: `first ${path}` } }]
const release: Action = (path) => ['lock-release', { Lock: { ID: `first ${path}` } }]
const write: Action = (path) => ['', { ...ITEMS, Lock: { ID: `first ${path}` } }]

/** By the second at which each happens. All are multiples of 4, and so 2s away from when a lock runs out. */
const STORIES: Record<string, Record<number, Action[]>> = {
  'left-alone': { 0: [acquire()], 24: [acquire('second')], 28: [renew, acquire('second')] },
  'longer-ttl': { 0: [acquire('first', '12s', '6s')] },
  renewed: { 0: [acquire()], 4: [renew] },
  'renewed-after-the-ttl': { 0: [acquire()], 16: [renew] },
  'renewed-in-the-delay': { 0: [acquire()], 24: [renew] },
  'acquired-again': { 0: [acquire()], 4: [acquire('first', '20s', '1s')] },
  'acquired-again-in-the-delay': { 0: [acquire()], 24: [acquire()] },
  'handed-over': { 0: [acquire()], 4: [release, acquire('second')] },
  written: { 0: [acquire()], 4: [write] },
  'written-and-renewed': { 0: [acquire('first', '10s', '4s')], 4: [write, renew] },
  'only-written': { 0: [write], 4: [renew] },
  'written-and-acquired': { 0: [write], 4: [acquire()] },
}
const RELEASED_LATE = 'released-in-the-delay'

async function perform(nomad: Session, path: string, action: Action): Promise<number> {
  const [query, body] = action(path)
  return (await nomad.send(`PUT /v1/var/${path}?${query}`, { body })).status
}

export default scenario({}, async (nomad) => {
  const stories = { ...STORIES, [RELEASED_LATE]: { 0: [acquire()], 24: [release, acquire('second')] } }
  const timelines = Object.fromEntries(Object.keys(stories).map((path) => [path, [] as string[]]))
  const holders: Record<string, string> = {}
  if (!nomad.target.isReal) await nomad.call('POST /_mock/clock', { frozen: true })
  const start = Date.now()

  for (let second = 0; second <= 44; second += 4) {
    await nomad.pause(start + second * 1000 - Date.now())
    for (const [path, story] of Object.entries<Record<number, Action[]>>(stories)) {
      for (const action of story[second] ?? [])
        timelines[path].push(`${second}s: ${await perform(nomad, path, action)}`)
    }
    for (const { Path, Lock } of await nomad.call('GET /v1/vars')) {
      const holder = Lock?.ID.split(' ')[0] ?? 'free'
      if (holder !== holders[Path]) timelines[Path].push(`${second}s: ${holder}`)
      holders[Path] = holder
    }
    if (!nomad.target.isReal) await nomad.call('POST /_mock/clock', { advance: '4s' })
  }

  for (const path of Object.keys(STORIES)) nomad.note(path, timelines[path])
  const body = ['0s: 200', '0s: first', '24s: 200', '24s: 200', '24s: second']
  nomad.note(RELEASED_LATE, timelines[RELEASED_LATE], {
    differs: { because: "the end of the delay frees the next holder's lock", body },
  })
  await nomad.step('one that ran out', 'GET /v1/var/written')
})
