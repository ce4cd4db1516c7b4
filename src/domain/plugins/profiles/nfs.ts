import { matching } from './forms.ts'
import { KUBERNETES_PARAMETERS, type Profile } from './profile.ts'

const SHARE = '{trimmed:server}#{trimmed:share}'
const PERMISSIONS = matching(/^[0-7]*$/, 'an octal number, such as "0770"')
const PATH = matching(/^(?!(.*[/\\])?\.\.([/\\]|$))/s, 'a path with no ".." in it')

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
    variants: [{ with: [{ key: 'subDir' }], volume: `${SHARE}#{trimmed:subDir}#{name}#{param:onDelete}` }],
    snapshot: `${SHARE}#{name}#{name}#{source}`,
    folderForm: /^(?<server>[^#]+)#(?<share>[^#]*)#(?<name>[^#]+)/,
    keptForm: /#(retain|archive)$/i,
  },
  sizes: { default: 0, isNominal: true },
  modes: [{ attachment: 'block-device', error: ['INVALID_ARGUMENT', 'block volume capability not supported'] }],
  refusesUnconfirmed: true,
  repeatMustMatch: [],
  parameters: {
    ignoresCase: true,
    required: [{ keys: ['server'], text: 'server is a required parameter' }],
    known: ['server', 'share', 'subDir', 'onDelete', 'mountPermissions', ...KUBERNETES_PARAMETERS],
    knownForSnapshots: ['server', 'share', 'mountOptions'],
    values: [
      { keys: ['mountPermissions'], form: PERMISSIONS, text: 'invalid mountPermissions {value} in storage class' },
      {
        keys: ['share', 'subDir'],
        form: PATH,
        text: 'invalid {key} "{value}": path contains directory traversal sequence',
      },
      {
        keys: ['onDelete'],
        form: matching(/^(delete|retain|archive)?$/i, '"delete", "retain" or "archive"'),
        text: 'invalid value {value} for OnDelete',
      },
    ],
    defaults: { onDelete: 'delete' },
  },
  contexts: {
    echoes: 'all',
    volume: { subdir: '{name}' },
    needed: { server: 'server is a required parameter', share: 'share is a required parameter' },
    values: [{ keys: ['mountPermissions'], form: PERMISSIONS, text: 'invalid mountPermissions {value}' }],
  },
  errors: { unknownParameter: ['INVALID_ARGUMENT', 'invalid parameter "{key}" in storage class'] },
}
