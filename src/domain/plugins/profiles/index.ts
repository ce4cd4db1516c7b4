import { cephRbd } from './ceph-rbd.ts'
import { democraticNfs } from './democratic-nfs.ts'
import { ebs } from './ebs.ts'
import { efs } from './efs.ts'
import { gcePd } from './gce-pd.ts'
import { hetzner } from './hetzner.ts'
import { nfs } from './nfs.ts'
import { portworx } from './portworx.ts'
import { sim } from './sim.ts'
import { strict } from './strict.ts'

export const PROFILES = {
  sim,
  strict,
  ebs,
  efs,
  'gce-pd': gcePd,
  hetzner,
  'ceph-rbd': cephRbd,
  nfs,
  'democratic-nfs': democraticNfs,
  portworx,
}

export type ProfileName = keyof typeof PROFILES

export const PROFILE_NAMES = Object.keys(PROFILES) as ProfileName[]

/** What a plugin's task runs. */
export interface Program {
  image: string
  args: string[]
}

/** An image may be a variable or a private copy. Then the plugin's ID tells, if it is the driver's own name. */
export function detectProfile(pluginId: string, { image, args }: Program): ProfileName | undefined {
  const candidates = PROFILE_NAMES.filter((name) => {
    const { detect } = PROFILES[name]
    return detect && !detect.unless?.test([pluginId, ...args].join(' '))
  })
  return (
    candidates.find((name) => PROFILES[name].detect?.image.test(image)) ??
    candidates.find((name) => PROFILES[name].options.provider === pluginId)
  )
}
