import { scenario } from '../../harness/scenario.ts'
import { ask, ITEMS } from './_variables.ts'

const QUERIES = [
  ...['', 'namespace=*', 'namespace=none', 'prefix=backup/', 'prefix=b&namespace=*', 'per_page=2&reverse=true'],
  ...['per_page=2&next_token=default.backup/logs', 'next_token=backup', 'per_page=1&namespace=*'],
]
const FILTERS = [
  ...['Path == "a"', 'Items.keep == "7"', 'VariableMetadata.Path matches "^b"', 'VariableMetadata.ModifyIndex != 1'],
  ...['VariableMetadata.Lock.ID == "x"', 'VariableData.Data is not empty', 'VariableData.KeyID == ""'],
  'VariableMetadata.Path == "mover" and VariableMetadata.Lock.TTL == 3600000000000',
]

export default scenario({}, async (nomad) => {
  const search = (route: string, body: object) => ask(nomad, `PUT /v1/search${route}`, { Context: 'vars', ...body })
  await search('', {})
  await nomad.call('PUT /v1/namespace', { Name: 'apps' })
  for (const path of ['a', 'backup/db', 'backup/logs', 'Backup', 'backup/db?namespace=apps'])
    await nomad.call(`PUT /v1/var/${path}`, ITEMS)
  await nomad.call('PUT /v1/var/mover?lock-acquire', { Lock: { TTL: '1h' } })

  for (const query of QUERIES) await ask(nomad, `GET /v1/vars?${query}`)
  for (const filter of FILTERS) await ask(nomad, `GET /v1/vars?filter=${encodeURIComponent(filter)}`)
  for (const Prefix of ['', 'b', 'ba', 'backup/d', 'x']) await search('', { Prefix })
  await search('?namespace=*', { Prefix: 'ba' })
  for (const Text of ['ACK', 'db', 'none']) await search('/fuzzy', { Text })
  await search('/fuzzy?namespace=*', { Text: 'p/db' })

  // A search looks at 20 candidates, here of two namespaces.
  for (let number = 10; number < 22; number++) {
    for (const namespace of ['apps', 'default'])
      await nomad.call(`PUT /v1/var/many/${namespace[0]}${number}?namespace=${namespace}`, ITEMS)
    await nomad.call(`PUT /v1/var/Many/${number}`, ITEMS)
  }
  for (const query of ['', '?namespace=apps', '?namespace=*']) {
    await search(query, { Prefix: 'many' })
    await search(`/fuzzy${query}`, { Text: 'many' })
  }

  const stream = await nomad.stream('events', 'GET /v1/event/stream?namespace=*&topic=*:pool&topic=*:a&index=1')
  for (const [read, write] of [
    ['var/a?', 'PUT /v1/var/a'],
    ['var/a?', 'DELETE /v1/var/a'],
    ['var/a?', 'PUT /v1/var/a'],
    ['vars?prefix=backup/&', 'PUT /v1/var/backup/new'],
    ['vars?namespace=*&prefix=backup/&', 'DELETE /v1/var/backup/db?namespace=apps'],
  ]) {
    const { headers } = await nomad.send(`GET /v1/${read}`)
    const woken = nomad.step(`${read} wakes for ${write}`, `GET /v1/${read}index=${headers['x-nomad-index']}`)
    await nomad.pause(200)
    await nomad.call('GET /v1/regions')
    await nomad.call(write, ITEMS)
    await woken
  }
  await nomad.call('PUT /v1/node/pools', { Name: 'pool' })
  let line = await stream.next()
  while (!line.Events) line = await stream.next()
  nomad.note(
    'variables have no events',
    line.Events.map(({ Topic }: any) => Topic),
  )
  stream.close()
})
