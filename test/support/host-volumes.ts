import { claimJob, type ClaimJobOptions } from './jobs.ts'

export const capability = (mode: string, AttachmentMode = 'file-system') => ({
  AccessMode: `single-node-${mode}`,
  AttachmentMode,
})

export const EVERY_MODE = ['writer', 'reader-only', 'single-writer', 'multi-writer'].map((mode) => capability(mode))

/** A body for create, with the plugin `mkdir` unless `fields` say otherwise. */
export function hostVolumeBody(Name: string, fields: Record<string, unknown> = {}): { Volume: any } {
  return { Volume: { Name, PluginID: 'mkdir', ...fields } }
}

/** A service job whose every allocation mounts the host volume `source`. */
export function hostJob(id: string, source: string, options: ClaimJobOptions = {}): { Job: any } {
  const { Job } = claimJob(id, source, { Type: 'host', AccessMode: '', AttachmentMode: '', ...options })
  Job.TaskGroups[0].Tasks[0].KillTimeout = 100_000_000
  return { Job }
}
