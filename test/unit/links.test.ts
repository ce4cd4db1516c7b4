// The manual is read in the repository and in the installed package, so its links must hold in both.
import { existsSync, readFileSync } from 'node:fs'
import { posix } from 'node:path'
import t from 'tap'
import { globSync } from 'tinyglobby'
import { packageFile } from '../../src/runtime/package-files.ts'

const read = (name: string) => readFileSync(packageFile(name), 'utf8')
const proseOf = (page: string) => read(page).replace(/^ *```.*?^ *```/gms, '')
const pages = globSync(['*.md', 'docs/*.md', 'examples/**/*.md'], { cwd: packageFile('.') })

/** npm packs the first three whatever `files` says. */
const packed = ['README.md', 'LICENSE', 'package.json', ...JSON.parse(read('package.json')).files]

function linksOf(page: string) {
  const withoutCode = proseOf(page).replace(/`[^`]*`/g, '')
  return [...withoutCode.matchAll(/\]\((?!https?:)([^#)]*)#?([^)]*)\)/g)].map(([, path, anchor]) => ({
    file: path ? posix.join(posix.dirname(page), path) : page,
    anchor,
  }))
}

/** As GitHub makes them from the headings. */
function anchorsOf(page: string): string[] {
  return [...proseOf(page).matchAll(/^#+ (.*)/gm)].map(([, heading]) =>
    heading
      .toLowerCase()
      .replace(/[^\w -]/g, '')
      .replaceAll(' ', '-'),
  )
}

function faultOf({ file, anchor }: { file: string; anchor: string }): string | undefined {
  if (!existsSync(packageFile(file))) return `${file} does not exist`
  if (!packed.includes(file.split('/')[0])) return `${file} is not in the package`
  if (anchor && !anchorsOf(file).includes(anchor)) return `${file} has no heading for #${anchor}`
}

t.test('each link leads to a file of the package, and to one of its headings', async (t) => {
  for (const page of pages) t.strictSame(linksOf(page).map(faultOf).filter(Boolean), [], page)
})

t.test('the README links to each page of the manual', async (t) => {
  const linked = linksOf('README.md').map(({ file }) => file)
  t.strictSame(
    pages.filter((page) => page.startsWith('docs/') && !linked.includes(page)),
    [],
  )
})
