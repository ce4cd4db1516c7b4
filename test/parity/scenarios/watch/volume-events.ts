import { volume } from '../../../support/volumes.ts'
import { scenario } from '../../harness/scenario.ts'
import { eventsIn, follow, outline, replay } from './_events.ts'
import { addNamespaces, addVolume } from './_world.ts'

export default scenario({}, async (nomad) => {
  await addNamespaces(nomad, 'team')
  const stream = await follow(nomad, 'the stream', 'topic=CSIVolume', { headers: { 'Accept-Encoding': 'gzip' } })
  nomad.note('a heartbeat comes first', await stream.lines())

  const fields = { Name: 'data', Secrets: { password: 'hunter2' }, MountOptions: { MountFlags: ['key=hunter2'] } }
  await addVolume(nomad, 'db', fields)
  nomad.note('create', await stream.lines())
  await addVolume(nomad, 'db', { ...fields, RequestedCapacityMin: 2 ** 31 })
  nomad.note('expand', await stream.lines())
  const Volumes = [volume('y', { ExternalID: 'vol-db' }), volume('x', { ExternalID: 'vol-db', Name: '' })]
  const { Index: batch } = await nomad.call('PUT /v1/volumes', { Volumes })
  nomad.note('a batch is one line', await stream.lines())
  await nomad.send('PUT /v1/volumes', { body: { Volumes: [volume('bad', { PluginID: 'nope' })] } })
  await addVolume(nomad, 'elsewhere', { Namespace: 'team' })
  nomad.note('a refusal and another namespace', await stream.lines())
  await nomad.call('DELETE /v1/volume/csi/x')
  nomad.note('deregister', await stream.lines())
  await nomad.call('DELETE /v1/volume/csi/db/delete')
  nomad.note('delete', await stream.lines())
  stream.close()

  for (const query of [
    ...['topic=CSIVolume', 'topic=CSIVolume:*', 'topic=CSIVolume:y', 'topic=CSIVolume:data', 'topic=CSIVolume:'],
    ...['topic=CSIVolume:sim', 'topic=CSIVolume:d*', 'topic=CSIVolume:x&topic=CSIVolume:y', 'topic=*:db'],
    ...['topic=csivolume', 'topic=', 'topic=CSIVolume&namespace=team', 'topic=CSIVolume&namespace=*'],
    ...['topic=CSIVolume&index=0', 'topic=CSIVolume&index=99999', 'topic=CSIVolume:y&pretty&filter=x'],
    ...['topic=CSIVolume:db&topic=CSIVolume:data', 'topic=CSIVolume:y&topic=*:y', 'topic=CSIVolume&topic=Job:y'],
    ...['topic=CSIVolume&topic=CSIVolume', 'topic=CSIVolume&topic=CSIVolume:y', 'topic=*:y&topic=CSIVolume'],
    ...['topic=*&topic=*', 'topic=*&topic=*:y'],
  ]) {
    nomad.note('sends', outline(await replay(nomad, query, query)))
  }
  const everything = eventsIn(await replay(nomad, 'every topic, and a key', 'topic=*&topic=CSIVolume:y'))
  nomad.note(
    'sends',
    everything.filter(({ Topic }) => Topic === 'CSIVolume').map(({ Key }) => Key),
  )
  nomad.note('sends', outline(await replay(nomad, 'from an index', `topic=CSIVolume&index=${batch}`)))

  for (const query of ['topic=a:b:c', 'index=x', 'index=1.5', `index=${'9'.repeat(20)}`, 'index=x&topic=a:b:c']) {
    await nomad.step(query, `GET /v1/event/stream?${query}`)
  }
  await nomad.step('a wrong method', 'POST /v1/event/stream')

  for (let count = 1; count <= 110; count++) await addVolume(nomad, `busy-${count}`)
  const keys = eventsIn(await replay(nomad, 'after 110 writes', 'topic=CSIVolume')).map(({ Key }) => Key)
  nomad.note('about 100 are kept', { fifth: keys.includes('busy-5'), eleventh: keys.includes('busy-11') })
})
