// What is explored: a command, or a function.
import type { TlsEnv } from '../domain/tls.ts'

/** What one run is given. */
export interface RunEnvironment {
  address: string
  token: string | undefined
  tlsEnv: TlsEnv | undefined
  /** The trial's own, which lasts over its reruns. */
  folder: string
}

export interface Exit {
  /** 0 is success. */
  status: number
  output: string
}

export interface Tool {
  /** Only a process can be killed. */
  isProcess: boolean
  /** Resolves soon after `signal` is aborted, which kills a process before `abort` returns. */
  run(environment: RunEnvironment, signal: AbortSignal): Promise<Exit>
}
