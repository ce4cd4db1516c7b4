// Restarting and signalling an allocation's tasks.
import { scenario, type StepOptions } from '../../harness/scenario.ts'
import { noteRun, restarts, settled, start, tokenWith } from './_tasks.ts'

const UNKNOWN = '00000000-0000-4000-8000-000000000009'

export default scenario({ acl: true }, async (nomad) => {
  const hooks = ['prestart', 'poststop'].map((hook) => ({ name: hook, hook, exit: [0, 0] as [number, number] }))
  await start(nomad, 'app', {
    type: 'service',
    tasks: [{ name: 'a' }, { name: 'b' }, ...hooks],
    group: restarts(1, 500),
  })
  await start(nomad, 'done', { tasks: [{ exit: [0, 0] }] })
  const [{ ID }] = await settled(nomad, 'app', ['running'], 'running0 running0 pending0 dead0')
  const [done] = await settled(nomad, 'done', ['complete'])
  nomad.name(ID, 'app')
  nomad.name(done.ID, 'done')
  const ask = (title: string, action: string, options: StepOptions, id = ID) =>
    nomad.step(title, `PUT /v1/client/allocation/${id}/${action}`, options)

  await ask('restart an unknown task', 'restart', { body: { TaskName: 'x' } })
  await ask('restart a hook that has ended', 'restart', { body: { TaskName: 'prestart' } })
  await ask('restart one and all', 'restart', { body: { TaskName: 'a', AllTasks: true } })
  await ask('restart with a broken body', 'restart', { raw: '{' })
  await ask('restart with a number for a name', 'restart', { body: { TaskName: 1 } })
  await ask('restart one task', 'restart', { body: { TaskName: 'a' } })
  await noteRun(nomad, 'it has restarted', 'app', ['running'], 'running1 running0 pending0 dead0')
  await ask('restart those that run', 'restart', {})
  await noteRun(nomad, 'they have restarted', 'app', ['running'], 'running2 running1 pending0 dead0')
  await ask('restart all', 'restart', { body: { AllTasks: true } })
  await noteRun(nomad, 'the hook has run again', 'app', ['running'], 'running3 running2 pending0 dead1')

  await ask('signal without a body', 'signal', {})
  await ask('signal with a broken body', 'signal', { raw: '{' })
  await ask('signal an unknown task', 'signal', { body: { Task: 'x', Signal: 'SIGCONT' } })
  await ask('signal a task that waits', 'signal', { body: { Task: 'poststop', Signal: 'SIGCONT' } })
  await ask('signal a task', 'signal', { body: { Task: 'a', Signal: 'SIGCONT' } })
  await ask('kill a task', 'signal', { body: { Task: 'a', Signal: 'SIGKILL' } })
  await ask('send an unknown signal', 'signal', { body: { Task: 'b', Signal: 'bogus' } })
  await noteRun(nomad, 'both wait for their restart', 'app', ['pending'], 'pending4 pending3 pending0 dead1')

  await ask('restart what is complete', 'restart', {}, done.ID)
  await ask('restart its task', 'restart', { body: { TaskName: 'main' } }, done.ID)
  await ask('signal what is complete', 'signal', { body: { Signal: 'SIGHUP' } }, done.ID)
  const tokens = { reader: await tokenWith(nomad, 'submit-job'), operator: await tokenWith(nomad, 'alloc-lifecycle') }
  for (const action of ['restart', 'signal']) {
    await ask(`${action} an unknown allocation`, action, { body: {} }, UNKNOWN)
    await ask(`${action} by a malformed ID`, action, { body: {} }, 'nope')
    for (const [who, token] of Object.entries(tokens))
      await ask(`${action} as ${who}`, action, { body: {}, token }, done.ID)
  }
})
