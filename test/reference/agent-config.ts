import type { NodeSetup } from '../parity/harness/target.ts'
import { hostPluginFolder, staticPath } from './host-volumes.ts'

export interface AgentSettings {
  name: string
  dir: string
  ports: { http: number; rpc: number; serf: number }
  acl: boolean
  /** The RPC port of the server to join. The server itself has none. */
  join?: number
  setup?: NodeSetup
}

const CHROOT_FILES = [
  '/bin/sleep',
  '/bin/dash',
  '/lib64/ld-linux-x86-64.so.2',
  '/lib/x86_64-linux-gnu/ld-linux-x86-64.so.2',
  '/lib/x86_64-linux-gnu/libc.so.6',
  '/etc/passwd',
  '/etc/group',
]

/**
 * Keeps an agent on loopback. Left to its defaults, Nomad probes cloud metadata addresses, looks for Consul and Vault,
 * and checks for updates.
 */
export const agentConfig = ({ name, dir, ports, acl, join, setup = {} }: AgentSettings): string => `
name = "${name}"
data_dir = "${dir}/${name}"
bind_addr = "127.0.0.1"
log_level = "WARN"
disable_update_check = true
disable_anonymous_signature = true
advertise { http = "127.0.0.1", rpc = "127.0.0.1", serf = "127.0.0.1" }
ports { http = ${ports.http}, rpc = ${ports.rpc}, serf = ${ports.serf} }
limits { http_max_conns_per_client = 0 }
acl { enabled = ${acl} }
consul { address = "unix://${dir}/no-consul.sock", auto_advertise = false, server_auto_join = false, client_auto_join = false }
client {
  enabled = true
  ${join ? `servers = ["127.0.0.1:${join}"]` : ''}
  network_interface = "lo"
  cpu_total_compute = ${setup.resources?.cpu ?? 100_000}
  gc_disk_usage_threshold = 100
  alloc_mounts_dir = "${dir}/${name}-mounts"
  host_volume_plugin_dir = "${hostPluginFolder(dir, name)}"
  ${setupLines(dir, setup).join('\n  ')}
  options {
    "fingerprint.denylist" = "env_aws,env_gce,env_azure,env_digitalocean,consul,vault"
    "driver.allowlist" = "raw_exec,exec"
  }
  chroot_env {
    ${CHROOT_FILES.map((file) => `"${file}" = "${file}"`).join('\n    ')}
  }
}
plugin "raw_exec" { config { enabled = true } }
`

function setupLines(dir: string, setup: NodeSetup): string[] {
  const { class: nodeClass, pool, meta = {}, hostVolumes = {}, resources, hostNetworks = {} } = setup
  return [
    ...(resources ? [`memory_total_mb = ${resources.memory}`, `reservable_cores = "0-${resources.cores - 1}"`] : []),
    ...(resources ? [`disk_total_mb = ${resources.disk}`, `disk_free_mb = ${resources.disk}`] : []),
    ...Object.entries(hostNetworks).map(
      ([name, address]) => `host_network "${name}" { cidr = "${address}/${address === '::1' ? 128 : 32}" }`,
    ),
    ...(nodeClass ? [`node_class = "${nodeClass}"`] : []),
    ...(pool ? [`node_pool = "${pool}"`] : []),
    `meta { ${Object.entries(meta).map(([key, value]) => `"${key}" = "${value}"`)} }`,
    ...Object.entries(hostVolumes).map(
      ([name, { readOnly = false }]) =>
        `host_volume "${name}" { path = "${staticPath(dir, name)}", read_only = ${readOnly} }`,
    ),
  ]
}
