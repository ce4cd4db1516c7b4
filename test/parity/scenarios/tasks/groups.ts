// The restart policy, and what the end of one task means for the others.
import { scenario } from '../../harness/scenario.ts'
import { letPass, NEVER_RESCHEDULED, noteRun, restarts, start, type JobPlan, type TaskPlan } from './_tasks.ts'

const once = { ...restarts(0), ...NEVER_RESCHEDULED }
const twice = { ...restarts(1), ...NEVER_RESCHEDULED }
const hook = (name: string, exit?: TaskPlan['exit']): TaskPlan => ({ name, hook: name, exit })
const SIDECAR = { name: 'sidecar', hook: 'prestart', sidecar: true }

/** By title: the job, the status that its allocation reaches, and the states of its tasks by then. */
const CASES: Record<string, [JobPlan, string, string]> = {
  'a service is restarted after a success': [
    { type: 'service', tasks: [{ exit: [0, 0] }], group: twice },
    'failed',
    'dead1',
  ],
  'only the last ten events are kept': [
    { tasks: [{ exit: [0, 1] }], group: { ...restarts(4, 0.1), ...NEVER_RESCHEDULED } },
    'failed',
    'dead4',
  ],
  'an allocation is pending until its restart': [
    { tasks: [{ exit: [0, 1] }], group: restarts(1, 500) },
    'pending',
    'pending1',
  ],
  'the mode delay waits out the interval': [
    { type: 'service', tasks: [{ exit: [0, 1] }], group: restarts(1, 1, 'delay') },
    'pending',
    'pending2',
  ],
  'a system job is not rescheduled': [
    { type: 'system', tasks: [{ exit: [0, 1] }], group: restarts(0) },
    'failed',
    'dead0',
  ],
  'a failure kills the siblings, and the poststop task runs': [
    { tasks: [{ exit: [5, 1] }, { name: 'other' }, hook('poststop', [0, 0])], group: once },
    'failed',
    'dead0 dead0 dead0',
  ],
  'the end of the leader': [{ tasks: [{ exit: [5, 0], leader: true }, { name: 'other' }] }, 'complete', 'dead0 dead0'],
  'sidecars end with the main tasks': [{ tasks: [{ exit: [2, 0] }, SIDECAR] }, 'complete', 'dead0 dead0'],
  'a prestart task fails': [
    { tasks: [{}, hook('prestart', [0, 1]), hook('poststart', [0, 0])], group: once },
    'failed',
    'dead0 dead0 dead0',
  ],
  'a prestart task holds back the others': [
    { tasks: [{}, hook('prestart', [3000, 0]), hook('poststart', [0, 0])] },
    'running',
    'pending0 pending0 running0',
  ],
  'a poststop task fails': [
    { tasks: [{ exit: [0, 0] }, hook('poststop', [0, 1])], group: twice },
    'failed',
    'dead0 dead1',
  ],
  'a poststop task takes its time': [
    { tasks: [{ exit: [0, 0] }, hook('poststop', [20, 0])] },
    'running',
    'dead0 running0',
  ],
}

export default scenario({}, async (nomad) => {
  for (const [at, [title, [plan, status, states]]] of Object.entries(CASES).entries()) {
    await start(nomad, `case-${at}`, plan)
    await letPass(nomad, 10)
    await noteRun(nomad, title, `case-${at}`, [status], states)
  }
  await nomad.call('DELETE /v1/job/case-2')
  await noteRun(nomad, 'stopped while it waits for its restart', 'case-2', ['complete'])
  await nomad.call('DELETE /v1/job/case-11')
  await noteRun(nomad, 'a stop spares a poststop task', 'case-11', ['running'])
})
