import { setTimeout as sleep } from 'node:timers/promises'
import { isatty } from 'node:tty'
import type * as Pino from 'pino'
import { requirePackage } from './package-files.ts'

export const LOG_LEVELS = ['silent', 'error', 'warn', 'info', 'debug'] as const

export type LogLevel = (typeof LOG_LEVELS)[number]

/** The part of pino that the emulator uses. */
export type Log = Record<Exclude<LogLevel, 'silent'>, (fields: object, message: string) => void> & { level: string }

const STDERR = 2
// A pipe that nobody reads must neither fill the memory nor keep the process from ending.
const UNREAD_BYTES = 8 * 2 ** 20
const PATIENCE_MS = 1000

const ignore = (): void => {}

/** Writes to standard error: plain lines on a terminal, JSON otherwise. */
export function createLog(level: LogLevel): Log {
  if (level === 'silent') return { level, error: ignore, warn: ignore, info: ignore, debug: ignore }
  let loaded: Log | undefined
  // pino is loaded for the first line, which many a run never writes.
  const logAt =
    (at: Exclude<LogLevel, 'silent'>): Log['info'] =>
    (fields, message) =>
      (loaded ??= openPino(level))[at](fields, message)
  return { level, error: logAt('error'), warn: logAt('warn'), info: logAt('info'), debug: logAt('debug') }
}

function openPino(level: LogLevel): Log {
  const { pino } = requirePackage<typeof Pino>('pino')
  const options = { level, base: null, formatters: { level: (label: string) => ({ level: label }) } }
  // A worker thread's own stream never says that it is a terminal.
  return pino<never>(options, { write: isatty(STDERR) ? (json) => write(readable(json)) : write })
}

/** Resolves once the lines so far are written, or when their reader has had time enough. */
export async function logWritten(): Promise<void> {
  if (process.stderr.writableLength === 0) return
  const written = new Promise((resolve) => process.stderr.write('', resolve))
  await Promise.race([written, sleep(PATIENCE_MS, undefined, { ref: false })])
}

function write(text: string): void {
  if (process.stderr.writableLength < UNREAD_BYTES) process.stderr.write(text)
}

function readable(json: string): string {
  const line = JSON.parse(json) as { time: number; level: string; msg: string; hint?: string; err?: { stack: string } }
  const parts = [`${new Date(line.time).toTimeString().slice(0, 8)} ${line.level.padEnd(5)} ${line.msg}`, line.hint]
  // A path or a name may hold control characters, which a terminal would obey.
  const shown = parts.filter((part) => part !== undefined).map((part) => part.replace(/\p{Cc}/gu, '\ufffd'))
  return `${[...shown, ...(line.err ? [line.err.stack] : [])].join('\n               ')}\n`
}
