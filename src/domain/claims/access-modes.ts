// Who may share a volume. The mode that counts is the one in force, set by the first claim, whatever a later one asks.
import type { Volume } from '../volumes/volume.ts'
import type { Claim } from './claim.ts'

const WRITER_MODES = ['single-node-writer', 'multi-node-single-writer', 'multi-node-multi-writer']

/** For each mode in force: the kinds of claim that keep out a new reader, and a new writer. */
const RIVALS = new Map<string, Record<Claim['mode'], Claim['mode'][]>>([
  ['single-node-reader-only', { read: ['read'], write: [] }],
  ['single-node-writer', { read: ['read', 'write'], write: ['write'] }],
  ['multi-node-single-writer', { read: [], write: ['write'] }],
])

export function isWriterMode(accessMode: string): boolean {
  return WRITER_MODES.includes(accessMode)
}

/** A free volume is judged by the capabilities that it was registered with. */
export function acceptsWriters({ accessMode, capabilities }: Volume): boolean {
  return accessMode ? isWriterMode(accessMode) : capabilities.some((capability) => isWriterMode(capability.accessMode))
}

/** The kinds of claim that must be gone before a new one of this kind can be made. */
export function rivalsOf(mode: Claim['mode'], { accessMode }: Volume): readonly Claim['mode'][] {
  return RIVALS.get(accessMode)?.[mode] ?? []
}
