import { cephRbd } from './ceph-rbd.ts'
import { democraticIscsi, democraticNfs } from './democratic.ts'
import { ebs } from './ebs.ts'
import { efs } from './efs.ts'
import { gcePd } from './gce-pd.ts'
import { hetzner } from './hetzner.ts'
import { nfs } from './nfs.ts'
import { portworx } from './portworx.ts'
import { rocketduckNfs } from './rocketduck-nfs.ts'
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
  'democratic-iscsi': democraticIscsi,
  'rocketduck-nfs': rocketduckNfs,
  portworx,
}

export type ProfileName = keyof typeof PROFILES

export const PROFILE_NAMES = Object.keys(PROFILES) as ProfileName[]
