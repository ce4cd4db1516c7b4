// Refusals of the controls that would harm a real driver's disks.
import type { RemoteEffect } from '../plugins/remote.ts'
import { Refusal } from '../refusal.ts'

const SHOWN_EFFECTS = 5
// A mount's name ends in its folder, which would drown the message.
const FOLDER = / at \/.*/s
const DECLARE = 'declare the plugin "disposable: true" in the scenario'

const conflict = (message: string): Refusal => new Refusal(409, message, message)
const real = (plugin: string): string => `the plugin "${plugin}" is a real driver`

function listed(effects: readonly RemoteEffect[]): string {
  const shown = effects.slice(0, SHOWN_EFFECTS).map(({ kind, name }) => `${kind} ${name.replace(FOLDER, '')}`)
  const others = effects.length - shown.length
  return `${shown.join(', ')}${others > 0 ? ` and ${others} more` : ''}`
}

export const wouldOrphan = (plugin: string, effects: readonly RemoteEffect[]): Refusal =>
  conflict(`${real(plugin)}, and this would orphan its ${listed(effects)}. Release and delete these, or ${DECLARE}`)

export const outOfReach = (plugin: string, effects: readonly RemoteEffect[]): Refusal =>
  conflict(`${real(plugin)}, and this would orphan its ${listed(effects)}. Start with its socket, or deregister them`)

export const cannotBringBack = (plugin: string, effects: readonly RemoteEffect[]): Refusal =>
  conflict(`${real(plugin)}, and cannot bring back its ${listed(effects)}, which it has since let go`)

export const wouldShare = (plugin: string): Refusal =>
  conflict(`${real(plugin)}, and another region would share its disks. If they may be lost, ${DECLARE}`)

/** How long a reset, a restore or a checkpoint waits for a real driver's answers before it is refused. */
export const PATIENCE_MS = 5000

export const stillBusy = (plugin: string, rpcs: readonly string[]): Refusal =>
  conflict(`${real(plugin)}, and has not yet answered ${[...new Set(rpcs)].join(', ')}. Try again once it has`)

export const gaveNoList = (plugin: string): Refusal =>
  conflict(`${real(plugin)}, and gave no list of its volumes. Check that it answers ListVolumes, and try again`)

export const cannotUndo = (plugin: string, effect: RemoteEffect, error: string): Refusal =>
  conflict(`${real(plugin)}, and failed to remove its ${listed([effect])}: ${error}. Try again once it can`)

export const takesNoOptions = (plugin: string): Refusal =>
  conflict(`${real(plugin)}, so it takes no options. Send an empty body to start it again, or choose another ID`)
