/** Behaviours of Nomad, past or present, that the emulator shows only on request. Each is one named branch. */
export const QUIRKS = {
  'detach-unknown-allocation': 'Nomad 1.11.3: volume detach always answers "Unknown allocation"',
  'unpublish-without-secrets': 'Nomad 1.11.3: ControllerUnpublishVolume carries no secrets',
  'claim-uses-anonymous-token': "Nomad 0.11: a job's claim is checked against the anonymous policy",
  'snapshot-ignores-stored-secrets': "Nomad 1.1.0: snapshot create sends only the request's secrets",
  'relabel-privileged-mounts': "The podman driver labels a privileged task's mounts too",
  'docker-label-after-colon': 'The docker driver writes "ro:z", which is an invalid bind',
} as const

export type Quirk = keyof typeof QUIRKS

export const QUIRK_NAMES = Object.keys(QUIRKS) as Quirk[]
