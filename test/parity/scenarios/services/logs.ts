import { scenario } from '../../harness/scenario.ts'
import { createShared, NO_RETRIES, run } from '../room/_room.ts'
import { addExitRule, MISSING_ID, scripted, service } from './_services.ts'

export default scenario({}, async (nomad) => {
  await createShared(nomad)
  await addExitRule(nomad, { job: 'app', task: 'talker', after: 'never', stdout: 'héllo\nworld\n', stderr: 'oops\n' })
  const tasks = [
    scripted('talker', 'echo héllo; echo world; echo oops >&2; exec sleep 3600'),
    { Name: 'muted', LogConfig: { Disabled: true } },
    { Name: 'last', Lifecycle: { Hook: 'poststop' } },
  ]
  const [{ ID }] = await run(nomad, 'app', { tasks }, 'running')
  await nomad.pause(2000)
  const logs = (query: string, id = ID) => `GET /v1/client/fs/logs/${id}?${query}`
  const OUT = 'task=talker&type=stdout'

  const options = `plain=false plain=true pretty offset=3 offset=2&plain=1 offset=3&origin=end origin=end offset=13 offset=99
    offset=99&origin=end offset=-3 offset=-99 offset=-3&origin=end origin=start offset=x offset=1.5 offset=99999999999999999999
    origin=x follow=x plain=x follow=x&plain=x&offset=x offset=x&origin=x`
  for (const option of options.split(/\s+/)) await nomad.step(option, logs(`${OUT}&${option}`))
  const queries = `task=talker&type=stderr task=talker type=stdout task=talker&type=x task=talker&follow=x task=none&type=stdout
    task=sleep&type=stdout task=sleep&type=stdout&plain=true task=muted&type=stdout task=last&type=stdout`
  for (const query of queries.split(/\s+/)) await nomad.step(query, logs(query))
  for (const id of ['', 'x', MISSING_ID, `${ID}/x`]) await nomad.step('no such allocation', logs(OUT, id))
  await nomad.step('any method', logs(OUT).replace('GET', 'PUT'))

  await nomad.call(`PUT /v1/client/allocation/${ID}/restart`, { TaskName: 'talker' })
  await nomad.pause(2000)
  await nomad.step('a restart adds to it', logs(OUT))

  await addExitRule(nomad, { job: 'backup', task: 'upload', code: 3, stderr: 'disk full\n' })
  const backup = { job: { Type: 'batch' }, group: { ...NO_RETRIES, Update: null } }
  const [failed] = await run(
    nomad,
    'backup',
    { ...backup, tasks: [scripted('upload', 'echo disk full >&2; exit 3')] },
    'failed',
  )
  await nomad.pause(1000)
  await nomad.step('why a task failed', logs('task=upload&type=stderr&plain=true', failed.ID))

  const [unstarted] = await run(
    nomad,
    'unstarted',
    { group: { ...NO_RETRIES, Services: [service('web', 'none')] } },
    'failed',
  )
  await nomad.step('a task that never started', logs('task=sleep&type=stdout', unstarted.ID))
})
