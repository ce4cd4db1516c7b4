// The words in which a route states the rights that it needs.
import type { Call } from '../route.ts'

export type Need<Body = unknown> =
  | { kind: 'open' }
  | { kind: 'management' }
  | { kind: 'namespace'; anyOf: string[]; where?: (call: Call<Body>) => string[] }
  | { kind: 'plugin' | 'node' | 'agent'; level: 'list' | 'read' | 'write' }
  | { kind: 'all'; needs: Need<Body>[] }
  | { kind: 'when'; condition: string; holds: (call: Call<Body>) => boolean; need: Need<Body> }

export const open: Need = { kind: 'open' }
export const management: Need = { kind: 'management' }

/** Any one of these capabilities, in the request's namespace. */
export function inNamespace(...anyOf: string[]): Need {
  return { kind: 'namespace', anyOf }
}

/** Any one of these capabilities, in each namespace that the operation touches. */
export function inNamespacesOf<Body>(where: (call: Call<Body>) => string[], ...anyOf: string[]): Need<Body> {
  return { kind: 'namespace', anyOf, where }
}

export function plugin(level: 'list' | 'read'): Need {
  return { kind: 'plugin', level }
}

export function node(level: 'read' | 'write'): Need {
  return { kind: 'node', level }
}

export function agent(level: 'read' | 'write'): Need {
  return { kind: 'agent', level }
}

export function all<Body>(...needs: Need<Body>[]): Need<Body> {
  return { kind: 'all', needs }
}

/** `condition` says in words what `holds` tests, for the table of rights. */
export function when<Body>(condition: string, holds: (call: Call<Body>) => boolean, need: Need<Body>): Need<Body> {
  return { kind: 'when', condition, holds, need }
}

/** The need in words, for the spec. */
export function describeNeed(need: Need): string {
  return need.kind
}
