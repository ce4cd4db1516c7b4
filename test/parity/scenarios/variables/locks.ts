import { scenario } from '../../harness/scenario.ts'
import { ask, ITEMS, TOO_LARGE } from './_variables.ts'

const MINE = { Lock: { ID: 'mine' } }
const OTHER = { Lock: { ID: 'other' } }

export default scenario({}, async (nomad) => {
  const locks = [
    ...[undefined, {}, 1, { ID: 1 }, { TTL: '1s', LockDelay: '-1s' }],
    ...['9s', '10s', '24h', '24h1s', '-1s', 'x', '', 2e10, true].map((TTL) => ({ TTL })),
    ...['-1s', '100h', 5].map((LockDelay) => ({ LockDelay })),
  ]
  for (const [at, Lock] of locks.entries()) await ask(nomad, `PUT new/${at}?lock-acquire`, { Lock })
  for (const query of ['&cas=0', '&lock-release', '&namespace=*', '=false&cas='])
    await ask(nomad, `PUT a?lock-acquire${query}`, {})
  for (const body of [undefined, TOO_LARGE, { Lock: { TTL: '1s' } }]) await ask(nomad, 'PUT a.b?lock-acquire', body)

  await ask(nomad, 'PUT db', { Items: { old: '1' } })
  await ask(nomad, 'PUT db?lock-acquire', { Lock: { ID: 'mine', TTL: '1h', LockDelay: '1m' } })
  await ask(nomad, 'PUT db?lock-acquire', { ...ITEMS, Lock: { ID: 'mine', TTL: '2h' } })
  for (const body of [{}, OTHER]) await ask(nomad, 'PUT db?lock-acquire', body)
  for (const body of [{}, OTHER, { Lock: { ID: 'mine', TTL: '1h' } }, { Lock: { LockDelay: '1s' } }, MINE]) {
    await ask(nomad, 'PUT db', { ...ITEMS, ...body })
  }
  const { ModifyIndex } = await nomad.call('GET /v1/var/db')
  for (const cas of [1, ModifyIndex]) {
    await ask(nomad, `PUT db?cas=${cas}`, ITEMS)
    await ask(nomad, `DELETE db?cas=${cas}`)
  }
  await ask(nomad, 'DELETE db', MINE)
  await ask(nomad, 'GET /v1/vars?prefix=db')

  await ask(nomad, 'PUT free', ITEMS)
  for (const operation of ['lock-renew', 'lock-release']) {
    for (const path of ['free?', 'none?', 'a.b?', 'db?namespace=*&']) await ask(nomad, `PUT ${path}${operation}`, MINE)
    const bodies = [
      undefined,
      {},
      { Lock: {} },
      OTHER,
      { ...MINE, Items: {} },
      { ...MINE, Namespace: 'none' },
      MINE,
      MINE,
    ]
    for (const body of bodies) await ask(nomad, `PUT db?${operation}`, body)
    await ask(nomad, 'GET db')
  }

  // A plain write that has a lock takes it.
  await ask(nomad, 'PUT db', { ...ITEMS, ...OTHER })
  for (const operation of ['lock-renew', 'lock-release']) await ask(nomad, `PUT db?${operation}`, OTHER)
  await ask(nomad, 'PUT db', { ...ITEMS, Lock: {} })
  await ask(nomad, 'DELETE db')
})
