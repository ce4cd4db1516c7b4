import { readFileSync } from 'node:fs'
import type { TlsEnv } from '../domain/tls.ts'

/** The contents of the files, by the names that `https.request` and undici's `connect` take. */
export interface ClientTls {
  ca?: string
  cert?: string
  key?: string
  servername?: string
}

/** Leaves out the other variables, and those of these that are not set. */
export function tlsEnvIn(env: TlsEnv): TlsEnv {
  const names = ['NOMAD_CACERT', 'NOMAD_CLIENT_CERT', 'NOMAD_CLIENT_KEY', 'NOMAD_TLS_SERVER_NAME'] as const
  return Object.fromEntries(names.filter((name) => env[name] !== undefined).map((name) => [name, env[name]]))
}

export function clientTls(env: TlsEnv): ClientTls {
  const read = (file: string): string => readFileSync(file, 'utf8')
  return {
    ...(env.NOMAD_CACERT && { ca: read(env.NOMAD_CACERT) }),
    ...(env.NOMAD_CLIENT_CERT && { cert: read(env.NOMAD_CLIENT_CERT) }),
    ...(env.NOMAD_CLIENT_KEY && { key: read(env.NOMAD_CLIENT_KEY) }),
    ...(env.NOMAD_TLS_SERVER_NAME && { servername: env.NOMAD_TLS_SERVER_NAME }),
  }
}
