export const LOG_LEVELS = ['silent', 'error', 'warn', 'info', 'debug'] as const

export type LogLevel = (typeof LOG_LEVELS)[number]

/** The part of pino that the emulator uses. */
export type Log = Record<Exclude<LogLevel, 'silent'>, (fields: object, message: string) => void> & { level: string }

const ignore = (): void => {}

/** Writes to standard error: plain lines on a terminal, JSON otherwise. */
export async function createLog(level: LogLevel): Promise<Log> {
  if (level === 'silent') return { level, error: ignore, warn: ignore, info: ignore, debug: ignore }
  const { pino } = await import('pino')
  const options = { level, base: null, formatters: { level: (label: string) => ({ level: label }) } }
  return pino<never>(options, process.stderr.isTTY ? { write: writeReadably } : process.stderr)
}

function writeReadably(json: string): void {
  const line = JSON.parse(json) as { time: number; level: string; msg: string; hint?: string; err?: { stack: string } }
  const parts = [`${new Date(line.time).toTimeString().slice(0, 8)} ${line.level.padEnd(5)} ${line.msg}`, line.hint]
  // A path or a name may hold control characters, which a terminal would obey.
  const shown = parts.filter((part) => part !== undefined).map((part) => part.replace(/\p{Cc}/gu, '\ufffd'))
  process.stderr.write(`${[...shown, ...(line.err ? [line.err.stack] : [])].join('\n               ')}\n`)
}
