// The task that runs a Connect sidecar or gateway.
import { zeroOf } from '../../../lang/shape/types.ts'
import type { Gateway, SidecarTask } from '../blocks/connect.ts'
import { SECOND } from '../blocks/fields.ts'
import { attribute, CONSUL } from '../implied-constraints.ts'
import { taskShape, type Task, type TaskGroup } from '../job.ts'

const ARGUMENTS = [
  ...['-c', '${NOMAD_SECRETS_DIR}/envoy_bootstrap.json', '-l', '${meta.connect.log_level}'],
  ...['--concurrency', '${meta.connect.proxy_concurrency}', '--disable-hot-restart'],
]

export function envoyTask(group: TaskGroup, kind: string, service: string, gateway?: Gateway): Task {
  const task = zeroOf(taskShape)
  const uses = (driver: string): boolean => group.Tasks.some(({ Driver }) => Driver === driver)
  const tls = gateway?.Ingress?.TLS
  const choosesTls = tls?.TLSMinVersion || tls?.TLSMaxVersion || tls?.CipherSuites?.length
  return {
    ...task,
    Config: {
      args: ARGUMENTS,
      image: `\${meta.connect.${gateway ? 'gateway' : 'sidecar'}_image}`,
      ...(gateway && group.Networks?.[0]?.Mode === 'host' && { network_mode: 'host' }),
    },
    Constraints: [
      CONSUL,
      attribute('consul.grpc', '>', '0'),
      ...(choosesTls ? [attribute('consul.version', 'semver', '>= 1.11.2')] : []),
    ],
    Driver: uses('podman') && !uses('docker') ? 'podman' : 'docker',
    Identity: { ...task.Identity, Audience: ['nomadproject.io'] },
    Kind: `connect-${kind}:${service}`,
    LogConfig: { Disabled: false, MaxFileSizeMB: 2, MaxFiles: 2 },
    Name: `connect-${kind}-${service}`,
    Resources: { ...task.Resources, CPU: 250, MemoryMB: 128 },
    RestartPolicy: group.RestartPolicy,
    ShutdownDelay: 5 * SECOND,
  }
}

/** With any `sidecar_task` block, a task's usual defaults displace the proxy's own. */
export function overridden(task: Task, block: SidecarTask | null): Task {
  if (!block) return task
  const { LogConfig } = block
  const asked = Object.entries(block.Resources).filter(([, amount]) => amount)
  const merged = <T>(own: Record<string, T> | null, given: Record<string, T> | null) =>
    (own || given) && { ...own, ...given }
  return {
    ...task,
    Config: block.Driver && block.Driver !== task.Driver ? block.Config : merged(task.Config, block.Config),
    Driver: block.Driver || task.Driver,
    Env: merged(task.Env, block.Env),
    Identities: block.Identities?.filter(({ Name }) => Name !== 'default') ?? task.Identities,
    KillSignal: block.KillSignal || task.KillSignal,
    KillTimeout: block.KillTimeout || task.KillTimeout,
    LogConfig: {
      Disabled: LogConfig.Disabled,
      MaxFileSizeMB: LogConfig.MaxFileSizeMB > 0 ? LogConfig.MaxFileSizeMB : task.LogConfig.MaxFileSizeMB,
      MaxFiles: LogConfig.MaxFiles > 0 ? LogConfig.MaxFiles : task.LogConfig.MaxFiles,
    },
    Meta: merged(task.Meta, block.Meta),
    Name: block.Name || task.Name,
    Resources: { ...task.Resources, ...Object.fromEntries(asked), IOPS: 0, NUMA: null },
    ShutdownDelay: block.ShutdownDelay,
    User: block.User || task.User,
    VolumeMounts: block.VolumeMounts ?? task.VolumeMounts,
  }
}
