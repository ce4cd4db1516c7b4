// The words in which a route states the rights that it needs. Enforcement, hints, the spec, the table in the docs
// and the least-privilege policy all derive from that one statement.
import { identify } from '../cluster/acl/caller.ts'
import type { BadToken, Demand } from '../domain/acl/caller.ts'
import type { Capability } from '../domain/acl/capabilities.ts'
import type { Area, Level } from '../domain/acl/grants.ts'
import { DEFAULT_NAMESPACE } from '../domain/acl/records.ts'
import { ALL_NAMESPACES } from '../domain/acl/rights.ts'
import type { VariableRight } from '../domain/acl/variables.ts'
import { badTokenExplained, managesAnotherRegion } from '../domain/refusals/permission.ts'
import { HOME_REGION } from '../domain/region.ts'
import type { VariableName } from '../domain/variables/variable.ts'
import type { RequestContext, Need } from './route.ts'

export type { Need }

function always(words: string, ...demands: Demand[]): Need {
  return { words, demands: () => demands }
}

/** The token is not looked at. */
export const open = always('nothing')
/** A token that is unknown or has expired is refused. Having none is fine. */
export const goodToken = always('a valid token, or none', 'good token')
export const management = always('a management token', 'management')

/** For a route that acts on another region than the request's. A token of some third region has no say in it. */
export function managementOfRegion(nameOf: (call: RequestContext) => string): Need {
  return {
    words: `a management token of that region, or of \`${HOME_REGION}\``,
    demands: management.demands,
    callerOf(call) {
      const { regions, tokenSecret } = call
      const inOwn = identify((regions.find(nameOf(call)) ?? call.world).cluster, tokenSecret)
      return inOwn.unrestricted ? inOwn : identify(regions.home.cluster, tokenSecret)
    },
    refusal: (call, denial) => (call.caller.unrestricted ? managesAnotherRegion(nameOf(call)) : denial),
  }
}

function listed(anyOf: readonly string[]): string {
  return anyOf.map((capability) => `\`${capability}\``).join(' or ') || 'any capability'
}

/** Any one of these capabilities, the narrowest first, in the request's namespace. */
export function inNamespace(...anyOf: Capability[]): Need {
  const demandsIn = (label: string): Demand[] => [{ block: 'namespace', label, anyOf }]
  const usual = demandsIn(DEFAULT_NAMESPACE)
  return {
    words: listed(anyOf),
    demands: ({ namespace }) => (namespace === DEFAULT_NAMESPACE ? usual : demandsIn(namespace)),
  }
}

/** Any one of these capabilities, in each namespace that the operation touches. */
export function inNamespacesOf<Body>(
  where: (call: RequestContext<Body>) => string[],
  ...anyOf: Capability[]
): Need<Body> {
  return {
    words: listed(anyOf),
    demands(call) {
      const namespaces = [...new Set(where(call))]
      return namespaces.length > 0 ? namespaces.map((label) => ({ block: 'namespace', label, anyOf })) : ['good token']
    },
  }
}

/** For a list that shows what the token may see: in the query's namespace, or in any if it names none. */
export function somewhere(...anyOf: Capability[]): Need {
  return {
    words: listed(anyOf),
    demands({ query }) {
      const named = query.get('namespace')
      return [{ block: 'namespace', label: named || ALL_NAMESPACES, anyOf, anywhere: !named }]
    },
  }
}

/** The right to mount each of these host volumes. */
export function hostVolumes<Body>(
  of: (call: RequestContext<Body>) => { source: string; readOnly: boolean }[],
): Need<Body> {
  return {
    words: '`mount-readonly` or `mount-readwrite` for each host volume',
    demands: (call) =>
      of(call).map(({ source, readOnly }) => ({
        block: 'host_volume',
        label: source,
        anyOf: readOnly ? ['mount-readonly', 'mount-readwrite'] : ['mount-readwrite'],
      })),
  }
}

export function onVariable<Body>(
  nameOf: (call: RequestContext<Body>) => VariableName,
  capability: VariableRight['capability'],
): Need<Body> {
  return {
    words: `variables \`${capability}\``,
    demands(call) {
      const { namespace, path } = nameOf(call)
      return [{ block: 'variables', namespace, path, capability }]
    },
  }
}

export const anyVariablesRule: Need = {
  words: 'any `variables` rule',
  demands: ({ namespace }) => [{ block: 'variables', namespace, path: '*', capability: 'list', byAnyRule: true }],
}

type PoolCapability = 'read' | 'write' | 'delete'

export function inNodePool<Body>(
  nameOf: (call: RequestContext<Body>) => string,
  capability: PoolCapability,
): Need<Body> {
  return {
    words: `node_pool \`${capability}\``,
    demands: (call) => [{ block: 'node_pool', label: nameOf(call), anyOf: [capability] }],
  }
}

export function inAnyNodePool(...anyOf: PoolCapability[]): Need {
  return always(`node_pool ${listed(anyOf)}`, { block: 'node_pool', label: '*', anyOf, anywhere: true })
}

/** For a list that leaves out whatever `need` does not cover, and refuses only for the lack of `required`. */
export function toShowAnything(need: Need, required: Need = goodToken): Need {
  return { words: `${required.words}; to show anything: ${need.words}`, demands: required.demands, wants: need.demands }
}

function level(block: Area, level: Level): Need {
  return always(`${block} \`${level}\``, { block, level })
}

export function plugin(atLeast: 'list' | 'read'): Need {
  return level('plugin', atLeast)
}

export function node(atLeast: 'read' | 'write'): Need {
  return level('node', atLeast)
}

export function agent(atLeast: 'read' | 'write'): Need {
  const prefix = 'ACL token not found or invalid workload identity: '
  return explainingBadTokens(level('agent', atLeast), { malformed: prefix, expired: prefix })
}

/** A token that is bound to a node may act for that one only. `nameOf` gives the node that the request acts for. */
export function ownNode<Body>(nameOf: (call: RequestContext<Body>) => string | undefined): Need<Body> {
  return {
    words: 'for a token that is bound to a node, that node',
    demands(call) {
      const node = call.caller.token?.node ? nameOf(call) : undefined
      return node === undefined ? [] : [{ node }]
    },
  }
}

export function all<Body>(...needs: Need<Body>[]): Need<Body> {
  return {
    words: needs.map(({ words }) => words).join('; '),
    demands: (call) => needs.flatMap((need) => need.demands(call)),
  }
}

/** `condition` says in words what `holds` tests, such as "with a CSI volume". */
export function when<Body>(
  condition: string,
  holds: (call: RequestContext<Body>) => boolean,
  need: Need<Body>,
): Need<Body> {
  return {
    words: `${condition}: ${need.words.replaceAll('; ', ' and ')}`,
    demands: (call) => (holds(call) ? need.demands(call) : []),
  }
}

/** A need that depends on the request in more ways than `when` can say well. */
export function depending<Body>(words: string, choose: (call: RequestContext<Body>) => Need<Body>): Need<Body> {
  return { words, demands: (call) => choose(call).demands(call), wants: (call) => choose(call).wants?.(call) ?? [] }
}

/** How a good token that lacks the right is refused. For a route's whole need; `denial` is the 403, with the hint. */
export function refusedAs<Body>(refusal: NonNullable<Need<Body>['refusal']>, need: Need<Body>): Need<Body> {
  return { ...need, refusal: (call, denial) => (call.caller.problem ? denial : refusal(call, denial)) }
}

/** For the few routes on which Nomad tells why a token is no good. Each has its own words before that. */
export function explainingBadTokens(need: Need, prefixes: Partial<Record<BadToken, string>> = {}): Need {
  return { ...need, refusal: ({ caller }, denial) => badTokenExplained(caller, prefixes) ?? denial }
}
