// A program runs with a wide token. The policy that the emulator derives from that is enough on real Nomad, and
// the program breaks there when any one right is taken out.
import assert from 'node:assert'
import { putPolicy, tokenWith } from '../../../support/acl.ts'
import { claimJob } from '../../../support/jobs.ts'
import { volumeBody } from '../../../support/volumes.ts'
import { scenario } from '../../harness/scenario.ts'
import type { Request } from './_requests.ts'

const PROGRAM: Request[] = [
  ['GET /v1/plugins?type=csi'],
  ['GET /v1/nodes'],
  ['PUT /v1/volume/csi/db/create', volumeBody('db', { Namespace: 'apps' })],
  ['GET /v1/volumes?type=csi&namespace=apps'],
  ['GET /v1/volume/csi/db?namespace=apps'],
  ['PUT /v1/volumes/snapshot?namespace=apps', { Snapshots: [{ SourceVolumeID: 'db', Name: 'nightly' }] }],
  ['PUT /v1/jobs?namespace=apps', claimJob('web', 'db', { count: 0 })],
  ['DELETE /v1/job/web?namespace=apps&purge=true'],
  ['DELETE /v1/volume/csi/db/delete?namespace=apps'],
  ['GET /v1/volumes?type=csi'],
]

// There is no csi-read-volume, since csi-mount-volume reads too.
const LEAST = `namespace "apps" {
  capabilities = [
    "csi-mount-volume",
    "csi-write-volume",
    "purge-job",
    "register-job",
  ]
}

namespace "default" {
  capabilities = [
    "csi-list-volume",
  ]
}

node {
  policy = "read"
}

plugin {
  policy = "read"
}
`

const ONE_RIGHT = /^ +"[\w-]+",\n|^\w+ \{\n {2}policy = "\w+"\n\}\n/gm

export default scenario({ acl: true }, async (nomad) => {
  await nomad.call('PUT /v1/namespace', { Name: 'apps' })

  async function run(token: string): Promise<string> {
    for (const [line, body] of PROGRAM) {
      const { status } = await nomad.send(line, { body, token })
      if (status !== 200) return `${status} at ${line}`
    }
    return 'ran to the end'
  }

  const wide = await nomad.call('PUT /v1/acl/token', { Type: 'management' })
  nomad.note('with a management token', await run(wide.SecretID))
  if (!nomad.target.isReal) {
    assert.deepStrictEqual(await nomad.call(`GET /_mock/least-privilege?accessor=${wide.AccessorID}`), { rules: LEAST })
  }

  const { SecretID } = await tokenWith(nomad, 'least', LEAST)
  nomad.note('with the least policy', { Rules: LEAST, Outcome: await run(SecretID) })
  for (const { 0: right, index } of LEAST.matchAll(ONE_RIGHT)) {
    await putPolicy(nomad, 'least', LEAST.slice(0, index) + LEAST.slice(index + right.length))
    nomad.note(`without ${right.replace(/\s+/g, ' ').trim()}`, await run(SecretID))
  }
})
