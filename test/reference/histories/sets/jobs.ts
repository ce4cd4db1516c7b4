// Jobs that are run, changed, deployed and stopped on two nodes, some of them on one single-writer volume.
// Every five minutes Nomad collects the deployments that have ended, which shows as a difference: keep a run shorter.
import fc from 'fast-check'
import { releaseOf, storyOf } from '../../../parity/scenarios/deployments/_deployments.ts'
import { volumeBody } from '../../../support/volumes.ts'
import { operationSet, type Player } from '../history.ts'

/** Each keeps its type for life, as Nomad demands. */
const JOBS = {
  web: { type: 'service' },
  agent: { type: 'system' },
  db: { type: 'service', claims: true },
  rival: { type: 'service', claims: true },
  work: { type: 'batch' },
} as Record<string, { type: string; claims?: boolean }>

const job = fc.constantFrom('web', 'web', 'web', 'web', 'agent', 'agent', 'db', 'db', 'rival', 'work')
const small = fc.integer({ min: 0, max: 3 })
const of = <Fields extends object>(
  kind: string,
  weight: number,
  fields: { [K in keyof Fields]: fc.Arbitrary<Fields[K]> },
) => ({
  weight,
  arbitrary: fc.record({ kind: fc.constant(kind), job, ...fields }),
})

const update = fc.record({
  MaxParallel: fc.constantFrom(1, 1, 2),
  Canary: fc.constantFrom(0, 0, 1),
  AutoRevert: fc.boolean(),
  HealthCheck: fc.constantFrom('checks', 'checks', 'manual'),
})

const operation = fc.oneof(
  of('run', 8, { release: fc.constantFrom(1, 2), count: fc.constantFrom(0, 1, 2, 2, 3), update }),
  of('evaluate', 1, {}),
  of('promote', 2, {}),
  of('fail', 1, {}),
  of('pause', 1, { Pause: fc.boolean() }),
  of('judge', 2, { verdict: fc.constantFrom('Healthy', 'Healthy', 'Unhealthy') }),
  of('scale', 1, { count: small }),
  of('revert', 1, { version: small }),
  of('stop', 1, { purge: fc.boolean() }),
  of('stop an allocation', 2, {}),
)

type Story = ReturnType<typeof storyOf>

/** A listed difference: Nomad keeps an allocation that is stopped while it waits for a volume `pending` for minutes. */
const completeAtOnce = (allocation: string) => allocation.replace('stop/pending', 'stop/complete')

function storyIn({ nomad, scope, memory }: Player, name: string): Story {
  if (!memory.has(name)) memory.set(name, storyOf(nomad, `${scope}-${name}`, completeAtOnce))
  return memory.get(name)
}

/** Nomad picks nodes by chance, so all but a system job are kept to one. */
function jobOf({ scope }: Player, { job: name, release, count, update }: any) {
  const { type, claims } = JOBS[name]
  const Constraints = type !== 'system' ? [{ LTarget: '${node.unique.name}', Operand: '=', RTarget: 'node-1' }] : []
  return releaseOf(`${scope}-${name}`, {
    release,
    update,
    count: claims || type === 'system' ? Math.min(count, 1) : count,
    volume: claims ? scope : undefined,
    job: { Type: type, Constraints },
    group: type === 'batch' ? { Update: null } : {},
  })
}

async function perform(player: Player, operation: any): Promise<void> {
  const { nomad, scope } = player
  const { kind } = operation
  const id = `${scope}-${operation.job}`
  const story = storyIn(player, operation.job)
  if (kind === 'run') return story.run(kind, jobOf(player, operation))
  if ((await nomad.send(`GET /v1/job/${id}`)).status === 404) {
    return story.run('first', jobOf(player, { job: operation.job, release: 1, count: 2 }))
  }

  if (['promote', 'fail', 'pause', 'judge'].includes(kind)) {
    if (!(await story.read('/deployment'))) return
    return kind === 'judge'
      ? story.judge(operation.verdict)
      : story.act(kind, kind, { All: true, Pause: operation.Pause })
  }
  if (kind === 'stop an allocation') {
    const isRunning = ({ DesiredStatus, ClientStatus }: any) => DesiredStatus === 'run' && ClientStatus === 'running'
    return (await story.allocations()).some(isRunning) ? story.stopAllocation(kind, isRunning) : undefined
  }
  if (kind === 'stop') await nomad.call(`DELETE /v1/job/${id}?purge=${operation.purge}`)
  else await nomad.step(kind, `PUT /v1/job/${id}/${kind}`, { body: bodyOf(id, operation) })
  await (operation.purge ? nomad.pause(2000) : story.note(kind))
}

function bodyOf(id: string, { kind, count, version }: any): object {
  return kind === 'scale' ? { Target: { Group: 'g' }, Count: count } : { JobID: id, JobVersion: version }
}

export default operationSet({
  needs: { nodes: 2 },
  length: 20,
  atOnce: 5,
  operation,
  begin: ({ nomad, scope }) => nomad.call(`PUT /v1/volume/csi/${scope}/create`, volumeBody(scope)),
  perform,
  async end({ nomad, scope }) {
    for (const name of Object.keys(JOBS)) await nomad.call(`DELETE /v1/job/${scope}-${name}?purge=true`)
  },
})
