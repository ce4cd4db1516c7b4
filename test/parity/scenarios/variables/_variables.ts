import type { Session } from '../../harness/scenario.ts'

export const ITEMS = { Items: { keep: '7' } }
export const TOO_LARGE = { Items: { k: 'é'.repeat(32768) } }

/** A step that is named for its request. A line such as `PUT db?cas=0` is about /v1/var/db. */
export function ask(nomad: Session, line: string, body?: unknown, token?: string | null) {
  const title = `${line} ${JSON.stringify(body) ?? ''}`
    .replace(/cas=\d\d{1,3}\b/, 'cas=<index>')
    .slice(0, 100)
    .trim()
  return nomad.step(title, line.replace(/ (?!\/)/, ' /v1/var/'), { body, token })
}

/** A `namespace` block with a rule for each path. */
export function variableRules(namespace: string, paths: Record<string, string[]>): string {
  const rules = Object.entries(paths).map(([path, may]) => `path "${path}" { capabilities = ${JSON.stringify(may)} }`)
  return `namespace "${namespace}" { variables { ${rules.join('\n')} } }\n`
}
