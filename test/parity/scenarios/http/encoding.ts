import { volumeBody } from '../../../support/volumes.ts'
import { scenario } from '../../harness/scenario.ts'

// prettier-ignore
const ENCODINGS = [
  'gzip', 'GZIP', 'gzip, deflate, br', 'br,gzip', 'deflate', 'deflate, gzip', 'br', 'identity', '*', 'gzip;q=0', 'gzip;q=0.5',
  'x-gzip', '',
]

export default scenario({}, async (nomad) => {
  const body = volumeBody('db', { Parameters: { a: '\u2028' }, Topologies: [{ Segments: { zone: 'a' } }] })
  await nomad.step('a pretty empty list', 'GET /v1/volumes?type=csi&pretty')
  await nomad.step('a pretty write', 'PUT /v1/volumes?pretty', { body })
  await nomad.step('a pretty volume', 'GET /v1/volume/csi/db?pretty')
  await nomad.step('a pretty refusal', 'GET /v1/volume/csi/none?pretty')
  for (const value of ['', '0', '1', 'false', '0&pretty=1', '1&pretty=0']) {
    await nomad.step(`pretty=${value}`, `GET /v1/volumes/snapshot?plugin_id=sim&pretty=${value}`)
  }

  const accepting = (encoding: string) => ({ headers: { 'Accept-Encoding': encoding } })
  for (const encoding of ENCODINGS) {
    await nomad.step(`accepting "${encoding}"`, 'GET /v1/volumes?type=csi&prefix=none', accepting(encoding))
  }
  await nomad.step('a compressed volume', 'GET /v1/volume/csi/db', accepting('gzip'))
  await nomad.step('a compressed refusal', 'GET /v1/volume/csi/none', accepting('gzip'))
  await nomad.step('a compressed unknown path', 'GET /v1/nope', accepting('gzip'))
  await nomad.step('a compressed redirect', 'GET /v1/volume/csi', accepting('gzip'))
  await nomad.step('another media type', 'GET /v1/volumes?type=csi', { headers: { Accept: 'text/html' } })
  await nomad.step('a namespace in a header', 'GET /v1/volume/csi/db', { headers: { 'X-Nomad-Namespace': 'zz' } })
  await nomad.step('a region in a header', 'GET /v1/volume/csi/db', { headers: { 'X-Nomad-Region': 'zz' } })
  for (const Connection of ['keep-alive', 'close']) {
    const { headers } = await nomad.send('GET /v1/regions', { headers: { Connection } })
    nomad.note(`Connection: ${Connection}`, [headers.connection ?? null, headers['keep-alive'] ?? null])
  }
  await nomad.step('a compressed empty reply', 'DELETE /v1/volume/csi/db?pretty', accepting('gzip'))
})
