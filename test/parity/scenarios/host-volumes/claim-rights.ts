// In which namespace a token needs the right to delete a sticky claim.
import { scenario } from '../../harness/scenario.ts'
import { create, outcome, run, untilReported } from './_host-volumes.ts'

export default scenario({ acl: true }, async (nomad) => {
  await nomad.call('PUT /v1/namespace', { Name: 'team' })
  await create(nomad, 'db', { Namespace: 'team' })
  await untilReported(nomad)

  async function deleteAs(Name: string, title: string, query: string, options = {}) {
    const Rules = `namespace "${Name}" { capabilities = ["host-volume-delete"] }`
    await nomad.call(`PUT /v1/acl/policy/${Name}`, { Name, Rules })
    const { SecretID: token } = await nomad.call('PUT /v1/acl/token', { Type: 'client', Policies: [Name] })
    const id = title.replaceAll(/\W/g, '-')
    await run(nomad, id, 'db', { Sticky: true }, { Namespace: 'team' })
    await outcome(nomad, id, 'team')
    const [claim] = await nomad.call(`GET /v1/volumes/claims?namespace=team&job_id=${id}`)
    await nomad.step(title, `DELETE /v1/volumes/claim/${claim.ID}${query}`, { token, ...options })
  }
  await deleteAs('team', 'in its own', '?namespace=team')
  await deleteAs('team', 'in its own, which the request does not name', '')
  await deleteAs('default', 'in that of the request alone', '', {
    differs: {
      because: "The emulator also needs the right in the claim's own namespace.",
      status: 403,
      text: 'Permission denied',
    },
  })
})
