import type { Profile } from './profile.ts'

/**
 * gitlab.com/rocketduck/csi-plugin-nfs, which makes a folder on one share for each volume. Modelled from Nomad's demo
 * and from public jobs and specs, not from its source, so it refuses only what a folder cannot be.
 */
export const rocketduckNfs: Profile = {
  options: {
    provider: 'dev.rocketduck.csi.nfs',
    version: '1.1.0',
    capabilities: ['CREATE_DELETE_VOLUME'],
    nodeCapabilities: [],
  },
  detect: { image: /csi-plugin-nfs/ },
  ids: { volume: '{name}' },
  sizes: { default: 0 },
  modes: [{ attachment: 'block-device', error: ['INVALID_ARGUMENT', 'block volumes are not supported'] }],
  repeatMustMatch: [],
  errors: { unsupportedSource: ['INVALID_ARGUMENT', 'volume content sources are not supported'] },
}
