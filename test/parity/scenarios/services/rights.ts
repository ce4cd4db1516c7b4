import { namespaceRule, tokenWith } from '../../../support/acl.ts'
import { scenario } from '../../harness/scenario.ts'
import { createShared, run } from '../room/_room.ts'
import { MISSING_ID, service, untilRegistered } from './_services.ts'

const CAPABILITIES = ['list-jobs', 'read-job', 'submit-job', 'delete-service-registration', 'read-logs', 'read-fs']

export default scenario({ acl: true }, async (nomad) => {
  await createShared(nomad)
  const [{ ID }] = await run(nomad, 'app', { group: { Services: [service('web')] } }, 'running')
  await untilRegistered(nomad, 'app', 1)
  const tokens: Record<string, string> = { none: '', unknown: MISSING_ID }
  for (const name of CAPABILITIES)
    tokens[name] = (await tokenWith(nomad, name, namespaceRule('default', name))).SecretID
  tokens.elsewhere = (await tokenWith(nomad, 'elsewhere', 'namespace "other" { policy = "write" }')).SecretID

  for (const request of [
    'GET /v1/services',
    'GET /v1/services?namespace=*',
    'GET /v1/service/web',
    'GET /v1/service/web?namespace=*',
    'GET /v1/job/app/services',
    `GET /v1/allocation/${ID}/services`,
    `GET /v1/allocation/${ID}/services?namespace=other`,
    `GET /v1/allocation/${MISSING_ID}/services`,
    'DELETE /v1/service/web/none',
    `GET /v1/client/fs/logs/${ID}?task=sleep&type=stdout`,
    `GET /v1/client/fs/logs/${ID}?task=sleep&type=stdout&namespace=other`,
    `GET /v1/client/fs/logs/${ID}?task=none&type=stdout`,
    `GET /v1/client/fs/logs/${ID}?task=sleep`,
    `GET /v1/client/fs/logs/${MISSING_ID}?task=sleep&type=stdout`,
  ]) {
    const answers: Record<string, string> = {}
    for (const [name, token] of Object.entries(tokens)) {
      const { status, json, text } = await nomad.send(request, { token })
      answers[name] = `${status} ${json?.length ?? text}`
    }
    nomad.note(request.replace(ID, 'ID'), answers)
  }
})
