import type { Test } from 'tap'
import type { MockOptions } from '../../src/index.ts'
import { startWorld } from './world.ts'

/** Anything that makes requests with a management token. */
interface Admin {
  call(request: string, body?: unknown): Promise<any>
}

export interface Token {
  AccessorID: string
  SecretID: string
}

export const PLUGIN_READ = 'plugin { policy = "read" }'

export function namespaceRule(label: string, ...capabilities: string[]): string {
  return `namespace "${label}" { capabilities = ${JSON.stringify(capabilities)} }\n`
}

export async function putPolicy(admin: Admin, Name: string, Rules: string): Promise<void> {
  await admin.call(`PUT /v1/acl/policy/${Name}`, { Name, Rules })
}

/** A client token named `name`, with a policy for each text: `name`, `name-2` and so on. */
export async function tokenWith(admin: Admin, name: string, ...rules: string[]): Promise<Token> {
  const Policies = rules.map((_, position) => (position === 0 ? name : `${name}-${position + 1}`))
  for (const [position, text] of rules.entries()) await putPolicy(admin, Policies[position], text)
  return admin.call('PUT /v1/acl/token', { Name: name, Type: 'client', Policies })
}

/** An emulator with ACLs on, and ways to call it with the management token, until the test ends. */
export function startWithAcls(t: Test, options: MockOptions = {}) {
  return startWorld(t, { acl: true, ...options })
}
