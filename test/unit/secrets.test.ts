import { inspect } from 'node:util'
import t from 'tap'
import { Secrets } from '../../src/domain/secrets.ts'
import { MountFlags } from '../../src/domain/volumes/mount-options.ts'

t.test('secrets and mount flags that are printed by accident show no value', async (t) => {
  const record = { secrets: new Secrets({ key: 'hunter2' }), flags: new MountFlags(['password=hunter2']) }
  t.equal(JSON.stringify(record), '{"secrets":null,"flags":["[REDACTED]"]}')
  t.equal(inspect(record), '{ secrets: Secrets(key), flags: MountFlags(1) }')
})
