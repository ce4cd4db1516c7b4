/** An agent's `tls` block. */
export interface AgentTls {
  caFile: string
  certFile: string
  keyFile: string
  isMutual: boolean
}

/** What Nomad's CLI reads to reach an agent over TLS. All but the name are paths of files. */
export type TlsEnv = Partial<
  Record<'NOMAD_CACERT' | 'NOMAD_CLIENT_CERT' | 'NOMAD_CLIENT_KEY' | 'NOMAD_TLS_SERVER_NAME', string>
>
