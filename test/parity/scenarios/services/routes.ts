import { scenario } from '../../harness/scenario.ts'
import { createShared, run } from '../room/_room.ts'
import { MISSING_ID, NETWORK, service, untilRegistered } from './_services.ts'

const VARIABLES =
  `NOMAD_ALLOC_INDEX NOMAD_ALLOC_ID NOMAD_ALLOC_NAME NOMAD_DC NOMAD_REGION NOMAD_NAMESPACE NOMAD_GROUP_NAME
  NOMAD_JOB_ID NOMAD_JOB_NAME NOMAD_JOB_PARENT_ID NOMAD_TASK_NAME NOMAD_META_tier NOMAD_META_TIER NOMAD_META_own NOMAD_PORT_db
  NOMAD_HOST_PORT_db NOMAD_ALLOC_PORT_db NOMAD_ADDR_db NOMAD_HOST_ADDR_db NOMAD_IP_db NOMAD_HOST_IP_db NOMAD_MEMORY_LIMIT
  node.unique.name node.region meta.rack attr.kernel.name GREETING unknown
  NOMAD_PORT_db-admin NOMAD_PORT_db_admin NOMAD_META_my-key NOMAD_META_my_key NOMAD_META_MY_KEY NOMAD_CPU_LIMIT`
    .split(/\s+/)
    .map((name) => `${name}=\${${name}}`)

export default scenario({ setups: { 'node-1': { meta: { rack: 'a' } } } }, async (nomad) => {
  for (const path of ['services', 'service/web']) await nomad.step('none yet', `GET /v1/${path}`)
  await createShared(nomad)
  const Services = [
    service('web', 'db', { Tags: VARIABLES }),
    service('bare'),
    service('numbered', '8080'),
    service('elsewhere', 'db', { Address: 'db.example' }),
    service('elsewhere', '99', { Address: '${attr.unique.network.ip-address}' }),
    service('elsewhere', '', { Address: 'example' }),
    service('${NOMAD_JOB_NAME}-host', 'db', { AddressMode: 'host' }),
  ]
  const task = {
    Services: [service('web', '', { Tags: VARIABLES })],
    Env: { GREETING: 'hi ${NOMAD_META_tier}' },
    Meta: { own: 'x' },
  }
  const [{ ID }] = await run(
    nomad,
    'app',
    { job: { Meta: { tier: 'gold', 'my-key': 'v' } }, group: { ...NETWORK, Services }, task },
    'running',
  )
  await untilRegistered(nomad, 'app', 8)

  const racing = { races: true }
  await nomad.step("a job's", 'GET /v1/job/app/services', racing)
  const ids = { pick: (all: any[]) => all.map(({ ID }) => ID) }
  await nomad.step("an allocation's", `GET /v1/allocation/${ID}/services`, ids)
  for (const query of ['', '?namespace=*', '?namespace=other', '?prefix=w&per_page=1&filter=x(']) {
    await nomad.step('the names', `GET /v1/services${query}`, { unordered: ['Services', 'Tags'] })
  }
  const filter = (text: string) => `filter=${encodeURIComponent(text)}`
  for (const query of ['', 'namespace=*', 'per_page=2', 'per_page=2&reverse=true', 'prefix=x', filter('Port == 99')]) {
    await nomad.step('by name', `GET /v1/service/elsewhere?${query}`, ids)
  }
  const { headers } = await nomad.send('GET /v1/service/elsewhere?per_page=2')
  await nomad.step('the next page', `GET /v1/service/elsewhere?next_token=${headers['x-nomad-nexttoken']}`, ids)
  for (const text of ['No == 1', 'x(']) await nomad.step('a faulty filter', `GET /v1/service/web?${filter(text)}`)

  for (const choose of ['2|key', '9|key', '0|key', '1|a|b', 'x|key', '2', '2|', '|key', '']) {
    await nomad.step('choose', `GET /v1/service/elsewhere?choose=${encodeURIComponent(choose)}`, {
      pick: (all) => all.length,
    })
  }
  const chosen = async (count: number) => ids.pick(await nomad.call(`GET /v1/service/elsewhere?choose=${count}%7Ckey`))
  nomad.note('a key keeps its order', String(await chosen(2)) === String((await chosen(3)).slice(0, 2)))

  for (const request of [
    'GET service/',
    'GET service/web/x/y',
    'GET service/web/x',
    'GET job/none/services',
    `GET allocation/${MISSING_ID}/services`,
    'GET allocation/x/services',
    'PUT services',
    'PUT service/web',
    'DELETE service/web',
    'DELETE service/web/',
    'DELETE service/web/none',
    'PUT job/app/services',
    `PUT allocation/${ID}/services`,
  ]) {
    await nomad.step('refused', request.replace(' ', ' /v1/'))
  }

  const [bare] = await nomad.call('GET /v1/service/bare')
  await nomad.step('delete in another namespace', `DELETE /v1/service/bare/${bare.ID}?namespace=other`)
  await nomad.step('delete, whatever the name', `DELETE /v1/service/any/${bare.ID}`)
  await nomad.step('it is gone', 'GET /v1/service/bare')
})
