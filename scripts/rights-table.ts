import { readFileSync } from 'node:fs'
import type { Resource } from '../src/http/route.ts'
import { packageFile } from '../src/runtime/package-files.ts'

export const ACL_PAGE = 'docs/acl.md'

const GENERATED = /(?<=<!-- prettier-ignore-start -->\n)[^]*(?=<!-- prettier-ignore-end -->)/

/** The page on ACLs, with its table of routes and rights made afresh from what the routes declare. */
export function aclPage(resources: readonly Resource[]): string {
  const rows = resources
    .flatMap(({ routes }) => routes)
    .map(({ method, url, needs }) => `| ${[method].flat().join(', ')} | \`${url}\` | ${needs.words} |\n`)
  const table = `| Method | Path | Needs |\n| --- | --- | --- |\n${rows.join('')}`
  return readFileSync(packageFile(ACL_PAGE), 'utf8').replace(GENERATED, () => table)
}
