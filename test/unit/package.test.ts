import { readFileSync } from 'node:fs'
import { createRequire } from 'node:module'
import t from 'tap'
import { packageFile } from '../../src/runtime/package-files.ts'

const { subset } = createRequire(import.meta.url)('semver')
const read = (name: string) => readFileSync(packageFile(name), 'utf8')
const { engines, version } = JSON.parse(read('package.json'))

t.test('engines admits no Node that a dependency excludes', async (t) => {
  const excluding = Object.entries<any>(JSON.parse(read('package-lock.json')).packages)
    .filter(([, { dev, engines: theirs }]) => !dev && theirs?.node)
    .filter(([, { engines: theirs }]) => !engines.node.split('||').every((line: string) => subset(line, theirs.node)))
  // Fastify's packages bring these two. They ask for Node 22, and CI shows that they work on 20.
  t.strictSame(
    excluding.map(([path]) => path),
    ['node_modules/content-disposition', 'node_modules/cookie'],
  )
})

t.test('the image runs on a Node that CI tests, and holds the licence', async (t) => {
  t.equal(/BASE=node:(\d+)/.exec(read('Dockerfile'))![1], /^LTS=(\d+)/m.exec(read('.ci/run'))![1])
  t.match(read('Dockerfile'), /^COPY .*LICENSE/m)
})

t.test("the changelog starts with the package's version", async (t) => {
  t.equal(/^## (.*)/m.exec(read('CHANGELOG.md'))![1], version)
})
