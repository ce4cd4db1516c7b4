// Commands for tasks that cannot be reached, and work that was finished on a node that then goes down.
import { scenario } from '../../harness/scenario.ts'
import { createVolumes, reach, run } from '../claims/_claims.ts'
import { constraint, evaluated, idleJob, register } from '../jobs/_jobs.ts'
import { noteRun, settled, start, tokenWith } from './_tasks.ts'

export default scenario({ nodes: 2, acl: true }, async (nomad) => {
  async function command(title: string, id: string, task: string) {
    const url = `PUT /v1/client/allocation/${id}`
    await nomad.step(`restart ${title}`, `${url}/restart`, { body: {} })
    await nomad.step(`restart the task of ${title}`, `${url}/restart`, { body: { TaskName: task } })
    await nomad.step(`signal ${title}`, `${url}/signal`, { body: { Signal: 'SIGCONT' } })
  }

  await register(nomad, idleJob('backup', { job: { Type: 'batch', ParameterizedJob: {} } }))
  const token = await tokenWith(nomad, 'dispatch-job')
  const { json } = await nomad.send('PUT /v1/job/backup/dispatch', { body: {}, token })
  const [parent, child] = await Promise.all(
    ['backup', json.DispatchedJobID].map((id) => nomad.call(`GET /v1/job/${id}`)),
  )
  nomad.note("a child has its parent's token, and not that of its dispatch", child.NomadTokenID === parent.NomadTokenID)

  await createVolumes(nomad, ['db'])
  await run(nomad, 'db')
  await reach(nomad, 'db', 'running')
  await run(nomad, 'db', {}, (job, group) => job.TaskGroups.push({ ...group, Name: 'second' }))
  const [, waiting] = await reach(nomad, 'db', 'running', 'pending')
  nomad.name(waiting.ID, 'waiting')
  await nomad.pause(2000)
  await command('one that waits for its volume', waiting.ID, 'sleep')

  const job = { Constraints: [constraint('${node.unique.name}', '=', 'node-2')] }
  await start(nomad, 'done', { tasks: [{ exit: [0, 0] }], job })
  await start(nomad, 'busy', { job })
  await settled(nomad, 'done', ['complete'])
  const [lost] = await settled(nomad, 'busy', ['running'])
  nomad.name(lost.ID, 'lost')
  await nomad.target.setNodeStatus('node-2', 'down')
  await settled(nomad, 'busy', ['lost'])
  await command('one that is lost', lost.ID, 'main')
  await evaluated(nomad, (await nomad.call('PUT /v1/job/done/evaluate')).EvalID)
  await noteRun(nomad, 'what was complete is left alone', 'done', ['complete'])
})
