import { volumeBody } from '../../../support/volumes.ts'
import { scenario } from '../../harness/scenario.ts'

const METHODS = ['GET', 'PUT', 'POST', 'DELETE', 'PATCH', 'HEAD', 'OPTIONS']
// prettier-ignore
const PATHS_FOR_EVERY_METHOD = [
  'volumes?type=csi', 'volumes/', 'volumes/external', 'volumes/snapshot', 'volume/csi', 'volume/csi/', 'volume/csi/a',
  'volume/csi/a/', 'volume/csi/a/create', 'volume/csi/a/delete', 'volume/csi/a/detach', 'volume/csi/a/other',
  'volume/csi/a/create/', 'volume/csi/a/x/y', 'volume/csi/a%2Fcreate', 'plugins', 'plugin/csi', 'plugin/csi/',
  'plugin/csi/zz', 'nope', 'volumes', 'volumes?type=host', 'volumes?type=x',
]
// prettier-ignore
const PATHS = [
  '/v1', '/v1/', '/v2/volumes', '/V1/volumes', '/v1/Volumes', '/v1/volume', '/v1/volume/', '/v1/volume/a', '/v1/plugin',
  '/v1/plugin/zz', '/v1/plugins/', '/v1/volumes/external/', '/v1/volumes/snapshot/x', '/v1//volume/csi/a',
  '//v1/volumes?type=csi&x=<a>', '/v1/volume/csi//create', '/v1/volume/csi/a//', '/v1/volume/csi/.', '/v1/volume/csi/..',
  '/v1/volume/csi/a/../b', '/v1/volume/csi/%2E%2E', '/v1/volume/csi/a%2F%2Fb', '/v1//volume/csi/a%20%5B0%5D%3F%25',
  '/v1/volume/csi?namespace=x', '/v1/%76olumes', '/v1/nope?region=x', '/v1/job', '/v1/node', '/v1/allocation', '/v1/evaluation', '/v1/acl/policy', '/v1/acl',
  '/v1/volume/csi/a;b', '/v1/volume/csi/a#b', '/v1/volumes?type=csi;x', '/v1/volumes?type=csi&%zz',
  '/v1/volumes?type=csi&region=%zz', '/v1/volumes?type=csi&region=a;b', '/v1/volumes?type=x&type=csi',
  '/v1%2Fvolumes', '/v1/volume%2Fcsi/a', '/v1/volume/csi%2Fa', '/v1/volumes%2fexternal', '/v1/job%2Fa', '/v1/agent%2Fmonitor',
  '/v1/plugin/csi/zz%2Fx',
]
// prettier-ignore
const IDS = [
  'db[0]', 'a b', 'a+b', 'café', '😀', 'a/b', 'a?b', 'a#b', '100%', 'a%41', 'a;b', 'a:b', '*', ' ', 'a\nb', 'a\0b', 'A', 'a.b',
  'create', 'external', '__proto__', `'; DROP TABLE volumes; --`, '<b>"\\', 'x'.repeat(600),
]

export default scenario({}, async (nomad) => {
  for (const path of PATHS_FOR_EVERY_METHOD) {
    for (const method of METHODS) await nomad.step(`${method} ${path}`, `${method} /v1/${path}`)
  }
  for (const path of PATHS) await nomad.step(path, `GET ${path}`)
  for (const escape of ['%', '%zz', '%ff']) {
    await nomad.step(`the broken escape ${escape}`, `GET /v1/volume/csi/${escape}`, {
      differs: { because: 'malformed input gets 400, with a hint', status: 400, text: '400 Bad Request' },
    })
  }
  await nomad.step('create with an empty segment', 'PUT /v1/volume/csi//create', { body: volumeBody('a') })
  await nomad.step('delete with an empty segment', 'DELETE /v1/volume/csi//delete')

  for (const id of IDS) {
    const path = `/v1/volume/csi/${encodeURIComponent(id)}`
    await nomad.step('create an odd ID', 'PUT /v1/volume/csi/any/create', {
      body: volumeBody(id),
      pick: ({ Volumes }) => Volumes[0].ExternalID,
    })
    await nomad.step('read it', `GET ${path}`, { pick: ({ ID }) => ID })
  }
  for (const typed of ['db[0]', 'a+b', 'a;b', 'a:b', '*', 'a']) {
    await nomad.step(`read ${typed} without escapes`, `GET /v1/volume/csi/${typed}`, { pick: ({ ID }) => ID })
  }
  await nomad.step('list them', 'GET /v1/volumes?type=csi', { pick: (stubs) => stubs.map(({ ID }: any) => ID) })
  for (const id of IDS) await nomad.step('delete an odd ID', `DELETE /v1/volume/csi/${encodeURIComponent(id)}/delete`)
})
