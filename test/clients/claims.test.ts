// A stuck claim, as an operator sees and clears it with the real CLI.
import t from 'tap'
import { startClaimWorld } from '../support/claims.ts'
import { nomadCli } from '../support/nomad-cli.ts'

t.test('volume detach', async (t) => {
  const nomad = await startClaimWorld(t)
  const cli = nomadCli(nomad)

  await nomad.clock.freeze()
  await nomad.create('db')
  await nomad.run('old', 'db')
  const { EvalID } = await nomad.run('new', 'db', { node: 'node-2' })
  const [{ allocation }] = await nomad.claims.list()
  const node = (await nomad.nodeId('node-1')).slice(0, 8)

  t.match(await cli('plugin status -verbose sim'), { code: 0, stdout: /Nodes Healthy += 2/ })
  t.match(await cli('volume status db'), { code: 0, stdout: new RegExp(`${allocation.slice(0, 8)} +${node} +app`) })
  t.match(await cli(`alloc status -verbose ${allocation}`), { code: 0, stdout: /CSI Volumes:\n.*\ndata +db +sim/ })
  t.match(await cli(`eval status ${EvalID}`), { stdout: /CSI volume db has exhausted its available writer claims/ })
  t.match(await cli(`volume detach db ${node}`), { code: 1, stderr: /volume in use: db/ })

  await nomad.faults.add({ rpc: 'ControllerUnpublishVolume', code: 'UNAVAILABLE', times: 1 })
  t.match(await cli('job stop old'), { code: 0 })
  t.match(await cli('volume deregister db'), { code: 1, stderr: /volume in use: db/ })
  t.match(await cli(`volume detach db ${node}`), { code: 0, stderr: '' })
  t.strictSame(await nomad.attachments(), ['db@node-2'], 'the blocked job has taken the volume over')

  await nomad.quirks.set({ 'detach-unknown-allocation': true })
  t.match(await cli(`volume detach db ${node}`), { code: 1, stderr: /Unknown allocation/ })
})
