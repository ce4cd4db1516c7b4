import { posix } from 'node:path'
import { headOf, type ScopedBlock } from '../../../../lang/hcl2/body.ts'
import { Diagnostic } from '../../../../lang/hcl2/diagnostic.ts'
import { encodeJson } from '../../../../lang/json/encode.ts'
import { SECOND } from '../../blocks/fields.ts'
import * as hcl from '../schema.ts'
import { placement } from './placement.ts'
import { restart } from './policies.ts'
import { identity, logs, resources, volumeMounts } from './resources.ts'
import { taskScaling } from './scaling.ts'
import { consul, services } from './service.ts'

const { block, bool, droppingEmpty, duration, int, label, many, named, one, optional, preset } = hcl
const { required, string, strings, usually } = hcl

const labels = droppingEmpty(hcl.stringMap)

const artifact = block(
  {
    Chown: bool,
    GetterHeaders: named('headers', labels),
    GetterInsecure: named('insecure', optional(bool, false)),
    GetterMode: named('mode', optional(string, 'any')),
    GetterOptions: named('options', labels),
    GetterSource: named('source', optional(string, '')),
    RelativeDest: named('destination', optional(string)),
  },
  {
    canonicalize(struct) {
      struct.RelativeDest ??= `local/${struct.GetterMode === 'file' ? posix.basename(String(struct.GetterSource)) : ''}`
    },
  },
)

const csiPlugin = block({
  HealthTimeout: usually(duration, 30 * SECOND),
  ID: string,
  MountDir: usually(string, '/csi'),
  StagePublishBaseDir: usually(string, '/local/csi'),
  Type: string,
})

const changeScript = block({
  Args: preset(strings, []),
  Command: optional(string, ''),
  FailOnError: preset(bool, false),
  Timeout: preset(duration, 5 * SECOND),
})

const template = block(
  {
    ChangeMode: preset(string, 'restart'),
    ChangeScript: one(changeScript),
    ChangeSignal: optional(string),
    DestPath: named('destination', optional(string, '')),
    EmbeddedTmpl: named('data', optional(string, '')),
    Envvars: named('env', optional(bool, false)),
    ErrMissingKey: named('error_on_missing_key', preset(bool, false)),
    Gid: optional(int),
    LeftDelim: named('left_delimiter', optional(string, '{{')),
    Once: optional(bool, false),
    Perms: preset(string, '0644'),
    RightDelim: named('right_delimiter', optional(string, '}}')),
    SourcePath: named('source', optional(string, '')),
    Splay: preset(duration, 5 * SECOND),
    Uid: optional(int),
    VaultGrace: optional(duration, 0),
    Wait: one(block({ Max: optional(duration), Min: optional(duration) })),
  },
  {
    canonicalize(struct) {
      struct.ChangeSignal = String(
        struct.ChangeSignal ?? (struct.ChangeMode === 'signal' ? 'SIGHUP' : ''),
      ).toUpperCase()
    },
  },
)

export const vault = block({
  AllowTokenExpiration: optional(bool, false),
  ChangeMode: preset(string, 'restart'),
  ChangeSignal: optional(string, 'SIGHUP'),
  Cluster: usually(string, 'default'),
  DisableFile: preset(bool, false),
  Env: preset(bool, true),
  Namespace: optional(string, ''),
  Policies: strings,
  Role: string,
})

export const secrets = many(
  'secret',
  block({ Config: droppingEmpty(hcl.freeForm), Env: labels, Name: label, Path: string, Provider: string }),
)

function finish(struct: hcl.Struct, written: ScopedBlock): void {
  // The first identity without a name of its own is the task's default one.
  const identities = hcl.structsIn(struct.Identities)
  const own = identities.find(({ Name }) => Name === '' || Name === 'default')
  struct.Identity = own ?? null
  if (own) struct.Identities = identities.filter((each) => each !== own)

  const scaled = hcl.structsIn(struct.ScalingPolicies).map(({ Type }) => Type)
  if (new Set(scaled).size < scaled.length) {
    throw new Diagnostic(headOf(written), 'Duplicate scaling block', 'Only one is allowed for each of "cpu" and "mem".')
  }
}

export const tasks = many(
  'task',
  block(
    {
      ...placement,
      Actions: many('action', block({ Args: strings, Command: required(string), Name: label })),
      Artifacts: many('artifact', artifact),
      CSIPluginConfig: { ...named('csi_plugin', one(csiPlugin)), unset: undefined },
      Config: hcl.freeForm,
      Consul: consul,
      DispatchPayload: one(block({ File: string })),
      Driver: string,
      Env: hcl.stringMapOrArgument,
      Identities: many('identity', identity),
      Identity: hcl.constant(null),
      KillSignal: string,
      KillTimeout: optional(duration, 5 * SECOND),
      Kind: string,
      Leader: bool,
      Lifecycle: one(block({ Hook: required(string), Sidecar: bool })),
      LogConfig: logs,
      Meta: hcl.stringMapOrArgument,
      Name: label,
      Resources: resources,
      RestartPolicy: named('restart', restart),
      ScalingPolicies: taskScaling,
      Schedule: one(block({ Cron: one(block({ End: string, Start: string, Timezone: string })) })),
      Secrets: secrets,
      Services: services,
      ShutdownDelay: duration,
      Templates: many('template', template),
      User: string,
      Vault: one(vault),
      VolumeMounts: volumeMounts,
    },
    { finish },
  ),
)

/** A `vault` or `secret` block of a job or a group is for each task in it. Each task then pays for its copy. */
export function handDown(owner: hcl.Struct, to: hcl.Struct[], { scope, type }: ScopedBlock): void {
  const ownVault = hcl.structsIn(owner.vault).at(-1)
  const ownSecrets = hcl.structsIn(owner.secrets)
  if (!ownVault && ownSecrets.length === 0) return
  scope.budget.spend(to.length * encodeJson([ownVault, ownSecrets]).length)
  for (const task of to) {
    task.Vault ??= ownVault ?? null
    const had = hcl.structsIn(task.Secrets)
    // In Nomad, a task that has secrets gets its own a second time, in place of its group's.
    const isDoubled = type.text === 'group' && had.length > 0 && ownSecrets.length > 0
    task.Secrets = hcl.nullIfEmpty([...had, ...(isDoubled ? had : ownSecrets)])
  }
}
