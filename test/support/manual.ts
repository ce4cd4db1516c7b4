// Cuts the examples out of the manual's pages, and runs them.
import assert from 'node:assert/strict'
import { spawn } from 'node:child_process'
import { readFileSync } from 'node:fs'
import { dirname } from 'node:path'
import { packageFile } from '../../src/runtime/package-files.ts'
import { ending } from './command.ts'
import { nomadBinary } from './nomad-cli.ts'

export const PATH = `${dirname(nomadBinary())}:${process.env.PATH}`
export const read = (name: string) => readFileSync(packageFile(name), 'utf8')

/** The block of a page that holds this text. */
export function example(page: string, text: string): string {
  const blocks = [...read(page === 'README' ? 'README.md' : `docs/${page}.md`).matchAll(/^```\w*\n(.*?)^```/gms)].map(
    ([, code]) => code,
  )
  return blocks.find((code) => code.includes(text)) ?? assert.fail(`${page}.md has no example with ${text}`)
}

export async function shell(script: string, env: object, cwd?: string): Promise<string> {
  const child = spawn('sh', ['-ec', script], { env: { PATH, CHECKPOINT_DISABLE: '1', ...env }, cwd })
  const { code, stdout, stderr } = await ending(child)
  assert.equal(code, 0, stderr)
  return stdout
}

export function evaluate(code: string, scope: object): Promise<any> {
  return new Function(...Object.keys(scope), `return (async () => { ${code} })()`)(...Object.values(scope))
}
