// The folders of a node's static host volumes, and the programs that are its external host volume plugins.
import { mkdirSync, writeFileSync } from 'node:fs'
import type { NodeSetup } from '../parity/harness/target.ts'

type HostPlugin = NonNullable<NodeSetup['hostPlugins']>[string]

export const staticPath = (dir: string, name: string): string => `${dir}/static/${name}`
export const hostPluginFolder = (dir: string, node: string): string => `${dir}/${node}-host-plugins`

export function installHostVolumes(dir: string, node: string, { hostVolumes = {}, hostPlugins = {} }: NodeSetup): void {
  for (const name of Object.keys(hostVolumes)) mkdirSync(staticPath(dir, name), { recursive: true })
  mkdirSync(hostPluginFolder(dir, node), { recursive: true })
  for (const [id, plugin] of Object.entries(hostPlugins)) {
    writeFileSync(`${hostPluginFolder(dir, node)}/${id}`, program(dir, id, plugin), { mode: 0o755 })
  }
}

/** It fails as the rig's file of faults says, like the CSI plugin. That file is one line of compact JSON. */
const program = (dir: string, id: string, { capacity, version = '1.0.0' }: HostPlugin): string => String.raw`#!/bin/sh
fail_on() {
  message=$(tr '}' '\n' <'${dir}/faults.json' | grep '"plugin":"${id}"' | grep "\"rpc\":\"$1\"" | sed 's/.*"message":"\([^"]*\)".*/\1/')
  [ -z "$message" ] || { echo "{\"error\":\"$message\"}"; exit 1; }
}
path="$DHV_VOLUMES_DIR/$DHV_VOLUME_ID"
case $1 in
  fingerprint) echo '{"version":"${version}"}' ;;
  create) fail_on CreateVolume; mkdir -p "$path"; echo "{\"path\":\"$path\",\"bytes\":${capacity ?? '$DHV_CAPACITY_MIN_BYTES'}}" ;;
  delete) fail_on DeleteVolume; rmdir "$path" 2>/dev/null; true ;;
esac
`
