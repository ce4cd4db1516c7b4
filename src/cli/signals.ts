/** The signals that users and supervisors send to end a process. Node's default for each skips all clean-up. */
const STOP_SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP', 'SIGQUIT', 'SIGUSR2', 'SIGALRM'] as const

/** Returns a function that takes the listener off again. */
export function onStopSignal(listener: (signal: NodeJS.Signals) => void): () => void {
  for (const signal of STOP_SIGNALS) process.on(signal, listener)
  return () => STOP_SIGNALS.forEach((signal) => process.off(signal, listener))
}

/** A second signal has its default effect, and so ends a process that is slow to stop. */
export async function nextStopSignal(): Promise<void> {
  let stopListening = (): void => {}
  await new Promise((resolve) => (stopListening = onStopSignal(resolve)))
  // Not in the listener: signal-exit ends the process if it finds, in its turn, that nobody else listens.
  stopListening()
}
