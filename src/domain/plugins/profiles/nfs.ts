import { KUBERNETES_PARAMETERS, type Profile } from './profile.ts'

const SHARE = '{trimmed:server}#{trimmed:share}'

/** kubernetes-csi/csi-driver-nfs. Any share that a context names is taken to exist. */
export const nfs: Profile = {
  options: {
    provider: 'nfs.csi.k8s.io',
    version: 'v4.13.0',
    capabilities: ['CREATE_DELETE_VOLUME', 'CREATE_DELETE_SNAPSHOT', 'CLONE_VOLUME', 'EXPAND_VOLUME'],
    nodeCapabilities: ['GET_VOLUME_STATS'],
  },
  detect: { image: /nfsplugin|csi-driver-nfs|\/csi\/nfs-csi/ },
  ids: {
    volume: `${SHARE}#{name}##{param:onDelete}`,
    variants: [{ parameters: ['subDir'], volume: `${SHARE}#{trimmed:subDir}#{name}#{param:onDelete}` }],
    snapshot: `${SHARE}#{name}#{name}#{source}`,
    keptForm: /#(retain|archive)$/i,
  },
  sizes: { default: 0, isHidden: true },
  modes: [{ attachment: 'block-device', error: ['INVALID_ARGUMENT', 'block volume capability not supported'] }],
  refusesUnconfirmed: true,
  repeatMustMatch: [],
  parameters: {
    ignoresCase: true,
    required: [{ keys: ['server'], text: 'server is a required parameter' }],
    known: ['server', 'share', 'subDir', 'onDelete', 'mountPermissions', ...KUBERNETES_PARAMETERS],
    knownForSnapshots: ['server', 'share', 'mountOptions'],
    values: { onDelete: /^(delete|retain|archive)$/i },
    defaults: { onDelete: 'delete' },
  },
  contexts: {
    echoes: 'all',
    volume: { subdir: '{name}' },
    needed: { server: 'server is a required parameter', share: 'share is a required parameter' },
  },
  errors: {
    unknownParameter: ['INVALID_ARGUMENT', 'invalid parameter "{key}" in storage class'],
    badParameter: ['INVALID_ARGUMENT', 'invalid value for {key}'],
  },
}
