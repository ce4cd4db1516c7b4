// What a search can look through.
import { allocationName } from '../../domain/allocations/allocation.ts'
import type { Kind } from '../../store/changes.ts'
import type { Order, Range } from '../../store/range.ts'
import type { Store } from '../../store/store.ts'
import { termsOfJob, type Term } from './terms.ts'

/** In the order of Nomad's error for an unknown one. */
export const CONTEXTS = [
  'allocs',
  'jobs',
  'nodes',
  'node_pools',
  'evals',
  'deployment',
  'plugins',
  'volumes',
  'scaling_policy',
  'vars',
  'namespaces',
  'host_volumes',
] as const

export type Context = (typeof CONTEXTS)[number]

export interface Entry {
  id: string
  /** The namespace or node pool whose rights decide who sees it; undefined if the context's own right is enough. */
  namespace?: string
  terms?: Term[]
}

interface Selection {
  namespace: string
  prefix: string
  /** -1 is all. */
  limit: number
}

export interface Source {
  /** The kind whose last write is the reply's index. Without one it is 0, as it is on Nomad for volumes and plugins. */
  kind?: Kind
  hasUuids?: boolean
  /** A fuzzy search looks for the text in its entries' terms. Otherwise it takes the text as a prefix of their IDs. */
  hasTerms?: boolean
  /** Where a search by prefix looks through every namespace, whichever is asked for: its `entries`. */
  entriesEverywhere?: Source['entries']
  /** In order of ID. It may give more than the limit. */
  entries(store: Store, selection: Selection): Entry[]
}

const first = (limit: number, order: Order): Range => ({ order, reverse: false, limit })

export const SOURCES: Record<Context, Source> = {
  allocs: {
    kind: 'allocation',
    hasUuids: true,
    hasTerms: true,
    entries: (store, { namespace, prefix, limit }) =>
      store.allocations.page(namespace, prefix, first(limit, 'id')).map((allocation) => {
        const { id, namespace } = allocation
        return { id, namespace, terms: [{ text: allocationName(allocation), scope: [namespace, id] }] }
      }),
  },
  jobs: {
    kind: 'job',
    hasTerms: true,
    entries: (store, { namespace, prefix, limit }) =>
      Array.from(store.jobs.page(namespace, prefix, first(limit, 'namespace')), (job) => ({
        id: job.ID,
        namespace: job.Namespace,
        terms: termsOfJob(job),
      })),
  },
  nodes: {
    kind: 'node',
    hasUuids: true,
    hasTerms: true,
    entries: (store, { prefix, limit }) =>
      store.nodes
        .page(prefix, first(limit, 'id'))
        .map(({ id, name }) => ({ id, terms: [{ text: name, scope: [id] }] })),
  },
  node_pools: {
    kind: 'nodePool',
    hasTerms: true,
    entries: (store, { prefix }) =>
      store.nodePools
        .list(prefix)
        .map(({ name }) => ({ id: name, namespace: name, terms: [{ text: name, scope: [name] }] })),
  },
  evals: {
    kind: 'evaluation',
    hasUuids: true,
    entries: (store, { namespace, prefix, limit }) => store.evaluations.page(namespace, prefix, first(limit, 'id')),
  },
  deployment: {
    kind: 'deployment',
    hasUuids: true,
    entries: (store, { namespace, prefix, limit }) => store.deployments.page(namespace, prefix, first(limit, 'id')),
  },
  plugins: {
    hasTerms: true,
    entries: (store, { prefix }) => store.plugins.list(prefix).map(({ id }) => ({ id, terms: [{ text: id }] })),
  },
  volumes: {
    entries: (store, { namespace, prefix, limit }) =>
      store.volumes.list({ namespace, prefix }, first(limit, 'namespace')),
  },
  scaling_policy: {
    kind: 'scalingPolicy',
    entries: (store, { namespace, prefix }) =>
      store.scalingPolicies.list(namespace, prefix).map(({ ID, Target }) => ({ id: ID, namespace: Target.Namespace })),
  },
  vars: {
    kind: 'variable',
    hasTerms: true,
    entries: (store, { namespace, prefix, limit }) =>
      store.variables
        .list(namespace, prefix, first(limit, 'namespace'))
        .map(({ namespace, path }) => ({ id: path, namespace, terms: [{ text: path, scope: [namespace, path] }] })),
    entriesEverywhere: (store, { prefix, limit }) =>
      store.variables.list('*', prefix, first(limit, 'id')).map(({ namespace, path }) => ({ id: path, namespace })),
  },
  namespaces: {
    kind: 'namespace',
    hasTerms: true,
    entries: (store, { prefix }) =>
      store.namespaces.list(prefix).map(({ name }) => ({ id: name, namespace: name, terms: [{ text: name }] })),
  },
  host_volumes: {
    kind: 'hostVolume',
    entries: (store, { namespace, prefix, limit }) =>
      store.hostVolumes.list({ namespace, idPrefix: prefix }, first(limit, 'namespace')),
  },
}
