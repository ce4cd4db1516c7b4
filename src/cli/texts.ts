import { shellWord } from '../lang/shell.ts'
import type { Reach } from '../sdk/env.ts'
import type { MockOptions } from '../world/options.ts'

/** All of it can be pasted into a shell. The root token is left out: logs often capture this. */
export function banner({ address, tlsEnv = {} }: Reach, { acl, rootToken }: MockOptions): string {
  const tokenAdvice = rootToken
    ? 'set NOMAD_TOKEN to the root token'
    : 'if you have no token yet, run: nomad acl bootstrap'
  return [
    `export NOMAD_ADDR=${address}`,
    ...Object.entries(tlsEnv).map(([name, value]) => `export ${name}=${shellWord(value)}`),
    ...(acl ? [`# ACLs are on; ${tokenAdvice}`] : []),
    `# Dashboard: ${address}/_mock/ui`,
    `# API docs:  ${address}/_mock/docs`,
  ].join('\n')
}

export function warnings({ host = 'localhost', acl, rootToken }: MockOptions): string[] {
  if (acl) return []
  const isLoopback = /^(localhost|::1|127(\.\d+){3})$/.test(host)
  return [
    ...(isLoopback ? [] : [`listening on ${host} without ACLs: anyone who can reach it can change it. Add --acl`]),
    ...(rootToken ? ['the root token has no effect without --acl'] : []),
  ]
}
