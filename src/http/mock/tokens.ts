import { presetPolicy } from '../../cluster/acl/presets.ts'
import { createToken } from '../../cluster/acl/tokens.ts'
import { requireNode } from '../../cluster/nodes/nodes.ts'
import { leastPrivilege } from '../../domain/acl/least-privilege.ts'
import { PRESETS } from '../../domain/acl/presets.ts'
import { DEFAULT_NAMESPACE } from '../../domain/acl/records.ts'
import { policyOf } from '../../domain/acl/rights.ts'
import * as refuse from '../../domain/refusals/acl.ts'
import { described, list, object, oneOf, optional, string } from '../../lang/shape/shape.ts'
import { management } from '../needs.ts'
import { route, type Resource } from '../route.ts'

export const tokenControls: Resource = {
  name: 'Control: tokens',
  description: 'Tokens with the least rights for a duty, and the least policy for what a program did.',
  routes: [
    route({
      method: 'POST',
      url: '/_mock/tokens',
      name: 'createPresetToken',
      summary: 'Create a token from a preset',
      needs: management,
      body: object({
        preset: described(oneOf(PRESETS), 'Its duty', 'csi-provisioner'),
        namespace: optional(string, 'Default: `default`'),
        node: optional(string, 'The name of the one node for which the token may claim, release, detach and report'),
      }),
      reply: object(
        { accessor: string, secret: string, rules: described(string, 'Its policy, in HCL') },
        'PresetToken',
      ),
      replyStatus: 201,
      refusals: () => [refuse.presetsNeedAcls()],
      handle({ cluster, body: { preset, namespace = DEFAULT_NAMESPACE, node } }) {
        if (!cluster.acl.enabled) throw refuse.presetsNeedAcls()
        const boundTo = node === undefined ? undefined : requireNode(cluster.store, node).name
        const { name, rules } = presetPolicy(cluster, preset, namespace)
        const token = createToken(cluster, { name: preset, policies: [name], node: boundTo })
        return { status: 201, body: { accessor: token.accessor, secret: cluster.store.tokens.secretOf(token), rules } }
      },
    }),
    route({
      method: 'GET',
      url: '/_mock/least-privilege',
      name: 'readLeastPrivilege',
      summary: 'Get the smallest policy that allows what was asked for',
      description: 'It covers every request, granted or not, since the start, a reset, or `DELETE /_mock/journal`.',
      needs: management,
      query: { accessor: "Only this token's requests. Without it, everyone's" },
      reply: object(
        {
          rules: described(string, 'HCL; empty when no request needed a right'),
          management: optional(list(string), 'The routes that were called, and that no policy can allow'),
        },
        'LeastPrivilege',
      ),
      refusals: () => [refuse.unknownAccessor(), refuse.tooMuchAsked()],
      handle({ cluster: { acl, store }, query }) {
        if (acl.asked.overflowed) throw refuse.tooMuchAsked()
        const accessor = query.get('accessor')?.toLowerCase() || undefined
        const asked = acl.asked.by(accessor)
        if (accessor && asked.length === 0 && !store.tokens.get(accessor)) throw refuse.unknownAccessor()

        const rules = policyOf(leastPrivilege(asked.filter((entry) => typeof entry !== 'string')))
        const routes = asked.filter((entry) => typeof entry === 'string')
        return { body: { rules, ...(routes.length > 0 && { management: routes.sort() }) } }
      },
    }),
  ],
}
