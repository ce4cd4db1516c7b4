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

/** OpenSSL's words do not say which variable to set. The error keeps its `code`. */
export function withTlsAdvice(error: NodeJS.ErrnoException): Error {
  const advice = [
    [/CERTIFICATE_REQUIRED/, 'Set NOMAD_CLIENT_CERT and NOMAD_CLIENT_KEY'],
    [/SELF_SIGNED|UNABLE_TO_VERIFY/, "Set NOMAD_CACERT to the emulator's CA"],
    [/ALTNAME_INVALID/, 'Set NOMAD_TLS_SERVER_NAME to server.global.nomad'],
  ] as const
  const found = advice.find(([pattern]) => pattern.test(error.code ?? ''))
  if (found) error.message = `${found[1]}, in the environment or in connectMock's third argument: ${error.message}`
  return error
}
