import type { Capability } from '../../../domain/acl/capabilities.ts'
import type { Job, SubmittedJob, VolumeRequest } from '../../../domain/jobs/job.ts'
import { all, hostVolumes, plugin, when } from '../../needs.ts'
import type { RequestContext, Need } from '../../route.ts'

type AnyJob = Job | SubmittedJob | null | undefined

/** What registering a job needs for its volumes and plugins. */
export function storageRights<Body>(
  jobOf: (call: RequestContext<Body>) => AnyJob,
  inItsNamespace: (capability: Capability) => Need<Body>,
): Need<Body> {
  return all<Body>(
    when(
      'with a CSI volume',
      (call) => volumesOfType('csi', jobOf(call)).length > 0,
      all<Body>(inItsNamespace('csi-mount-volume'), plugin('read')),
    ),
    when('with a `csi_plugin`', (call) => runsPlugin(jobOf(call)), inItsNamespace('csi-register-plugin')),
    hostVolumes((call) =>
      volumesOfType('host', jobOf(call)).map((volume) => ({ source: volume.Source, readOnly: volume.ReadOnly })),
    ),
  )
}

function volumesOfType(type: string, job: AnyJob): VolumeRequest[] {
  const volumes = (job?.TaskGroups ?? []).flatMap(({ Volumes }) => Object.values(Volumes ?? {}))
  return volumes.filter(({ Type }) => Type === type)
}

function runsPlugin(job: AnyJob): boolean {
  return (job?.TaskGroups ?? []).some(({ Tasks }) => Tasks?.some((task) => task.CSIPluginConfig))
}
