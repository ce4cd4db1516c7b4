// What a plan shows of each block, under Nomad's names and in its order. It shows nothing of a spread, a task's
// lifecycle or its CSI plugin.
import { jobStateFields } from '../../domain/jobs/job.ts'
import { encodeJson } from '../../lang/json/encode.ts'
import { block, blocks, byKey, byPosition, freeForm, texts, type Layout, type Matching } from './block-diff.ts'

const by = (field: string): Matching => byKey((each) => each[field])
/** One block before and one after are taken for the same, however they differ. */
const soleOr =
  (match: Matching): Matching =>
  (before, after, budget) =>
    (before.length === 1 && after.length === 1 ? byPosition : match)(before, after, budget)
/** A block that changed is shown as one that is added and one that is deleted. */
const byContent = byKey((each) => encodeJson(each))

const placement = [blocks('Constraints', 'Constraint', byContent), blocks('Affinities', 'Affinity', byContent)]

const identity: Layout = { parts: [texts('Audience', { evenUnchanged: true })] }

const networks = blocks('Networks', 'Network', byContent, {
  view: (network) => ({
    Hostname: '',
    Mode: '',
    ...network,
    CNI: (network.CNI as { Args?: unknown } | undefined)?.Args,
  }),
  without: ['CIDR', 'IP', 'MBits'],
  parts: [
    blocks('ReservedPorts', 'Static Port', by('Label'), {
      view: (port) => ({ IgnoreCollision: false, To: 0, Value: 0, ...port }),
    }),
    blocks('DynamicPorts', 'Dynamic Port', by('Label'), {
      view: (port) => ({ To: 0, ...port }),
      without: ['IgnoreCollision', 'Value'],
    }),
    block('DNS', {
      view: (dns) =>
        Object.fromEntries(Object.entries(dns).map(([name, items]) => [name, String(items ?? '') || null])),
    }),
    freeForm('CNI', { name: 'CNIConfig' }),
  ],
})

const resources = block('Resources', {
  tellsHiddenChanges: true,
  parts: [
    networks,
    blocks('Devices', 'Device', by('Name'), { tellsHiddenChanges: true }),
    block('NUMA', { parts: [texts('Devices')] }),
  ],
})

const lists = (...fields: string[]) => fields.map((field) => texts(field, { evenUnchanged: true }))

const proxy: Layout = {
  // Nomad shows an empty transparent proxy where there is none.
  view: (own) => ({ ...own, TransparentProxy: own.TransparentProxy ?? {} }),
  parts: [
    blocks('Upstreams', 'ConsulUpstreams', by('DestinationName'), {
      view: (own) => ({
        ...own,
        MeshGateway: (own.MeshGateway as { Mode?: string } | null)?.Mode ? own.MeshGateway : null,
      }),
      parts: [block('MeshGateway')],
    }),
    block('Expose', { parts: [blocks('Paths', 'Paths', byContent)] }),
    block('TransparentProxy', {
      parts: lists('ExcludeInboundPorts', 'ExcludeOutboundPorts', 'ExcludeOutboundCIDRs', 'ExcludeUIDs'),
    }),
    freeForm('Config'),
  ],
}

const tls = block('TLS', { parts: [...lists('CipherSuites'), block('SDS')] })
const headers = (field: string) => block(field, { maps: ['Add', 'Set'], parts: lists('Remove') })

const ingressServices = blocks('Services', 'ConsulIngressService', by('Name'), {
  parts: [...lists('Hosts'), tls, headers('RequestHeaders'), headers('ResponseHeaders')],
})

const bindAddresses = block('EnvoyGatewayBindAddresses', {
  view: (addresses) =>
    Object.fromEntries(
      Object.entries(addresses).map(([name, bind]) => [name, Object.values(bind as object).join(':')]),
    ),
})

const gateway: Layout = {
  parts: [
    block('Proxy', { without: ['ConnectTimeout'], parts: [bindAddresses, freeForm('Config')] }),
    block('Ingress', { parts: [tls, blocks('Listeners', 'Listener', by('Port'), { parts: [ingressServices] })] }),
    block('Terminating', { parts: [blocks('Services', 'Service', by('Name'))] }),
    block('Mesh'),
  ],
}

const connect: Layout = {
  parts: [
    block('SidecarService', { maps: ['Meta'], parts: [block('Proxy', proxy, 'ConsulProxy')] }),
    block('SidecarTask', {
      maps: ['Env', 'Meta'],
      without: ['KillTimeout', 'ShutdownDelay'],
      onlyChanges: true,
      parts: [
        freeForm('Config'),
        blocks('Identities', 'Identity', by('Name'), identity),
        resources,
        block('LogConfig'),
        blocks('VolumeMounts', 'VolumeMount', byPosition),
      ],
    }),
    block('Gateway', gateway),
  ],
}

/** A service has no key. It is taken for the one most like it: the same name is enough, or else the same port and place. */
const byLikeness: Matching = (before, after, budget) => {
  budget.spend(before.length * after.length)
  const free = new Set(after)
  const pairs = before.map((old, at): ReturnType<Matching>[number] => {
    let [best, bestScore] = [undefined as (typeof after)[number] | undefined, 2]
    for (const service of free) {
      const score =
        3 * Number(service.Name === old.Name) +
        2 * Number(service.PortLabel === old.PortLabel) +
        Number(service === after[at])
      if (score > bestScore) [best, bestScore] = [service, score]
    }
    if (best) free.delete(best)
    return [old, best]
  })
  return [...pairs, ...byPosition([], [...free], budget)]
}

const services = blocks('Services', 'Service', soleOr(byLikeness), {
  tellsHiddenChanges: true,
  maps: ['CanaryMeta', 'Meta', 'TaggedAddresses'],
  parts: [
    texts('CanaryTags', { evenUnchanged: true }),
    texts('Tags', { evenUnchanged: true }),
    blocks('Checks', 'Check', by('Name'), {
      tellsHiddenChanges: true,
      parts: [freeForm('Header'), block('CheckRestart')],
    }),
    block('Connect', connect, 'ConsulConnect'),
    block('Identity', identity),
    block('Weights'),
  ],
})

export const TASK_LAYOUT: Layout = {
  without: ['Name'],
  maps: ['Env', 'Meta'],
  onlyChanges: true,
  parts: [
    ...placement,
    freeForm('Config'),
    resources,
    block('LogConfig'),
    block('DispatchPayload'),
    blocks('Artifacts', 'Artifact', by('RelativeDest'), { maps: ['GetterHeaders', 'GetterOptions'] }),
    services,
    block('Vault', { parts: [texts('Policies')] }),
    blocks('Secrets', 'Secret', by('Name'), { maps: ['Config', 'Env'] }),
    block('Consul'),
    blocks('Templates', 'Template', soleOr(by('DestPath')), {
      parts: [
        block('Wait', { view: ({ Max, Min }) => ({ Max: Max ?? 'nil', Min: Min ?? 'nil' }) }, 'Template'),
        block('ChangeScript', { parts: [texts('Args', { evenUnchanged: true })] }),
      ],
    }),
    block('Identity', identity),
    blocks('Identities', 'Identity', by('Name'), identity),
    blocks('Actions', 'Action', byPosition, { parts: [texts('Args', { evenUnchanged: true })] }),
    blocks('VolumeMounts', 'VolumeMount', byPosition),
  ],
}

export const GROUP_LAYOUT: Layout = {
  without: ['Name'],
  maps: ['Meta'],
  onlyChanges: true,
  parts: [
    ...placement,
    ...['RestartPolicy', 'Migrate', 'ReschedulePolicy', 'EphemeralDisk', 'Consul'].map((name) => block(name)),
    block('Update', { without: ['Stagger'] }),
    block('Disconnect', {
      view: (strategy) => ({ ...strategy, StopOnClientAfter: strategy.StopOnClientAfter ?? 'nil' }),
    }),
    networks,
    block('Scaling', {
      without: ['CreateIndex', 'ID', 'ModifyIndex', 'Target', 'Type'],
      onlyChanges: true,
      tellsHiddenChanges: true,
      parts: [freeForm('Policy', { onlyChanges: true })],
    }),
    services,
    blocks('Volumes', 'Volume', by('Name'), {
      parts: [block('MountOptions', { parts: [texts('MountFlags', { evenUnchanged: true })] })],
    }),
  ],
}

export const JOB_LAYOUT: Layout = {
  without: [...Object.keys(jobStateFields), 'ID', 'NomadTokenID'],
  maps: ['Meta'],
  onlyChanges: true,
  parts: [
    texts('Datacenters'),
    ...placement,
    block('Periodic', { parts: [texts('Specs')] }),
    block('ParameterizedJob', { parts: [texts('MetaOptional'), texts('MetaRequired')] }),
    block('UI', { parts: [blocks('Links', 'Link', byPosition)] }),
  ],
}
