// Fastify and what it needs are 130 files, and finding them takes Node a quarter of the emulator's start. So the build
// joins the installed copy into one file, with the licences of all that is in it.
import { build, type Plugin } from 'esbuild'
import { readdirSync, readFileSync, writeFileSync } from 'node:fs'

const FOLDER = 'dist/fastify'

// Fastify loads these only when asked to, as the API page does. They stay files of the installed Fastify.
const ON_DEMAND = ['pino', 'light-my-request', '@fastify/ajv-compiler', '@fastify/fast-json-stringify-compiler']

const REQUIRE = `import { createRequire } from 'node:module'
const fromHere = createRequire(import.meta.url)
const require = (name) => (${JSON.stringify(ON_DEMAND)}.includes(name) ? createRequire(fromHere.resolve('fastify')) : fromHere)(name)`

/** Points the imports of a file in a folder of dist/ at the bundle. */
export const bundledFastify: Plugin = {
  name: 'bundled Fastify',
  setup: ({ onResolve }) => onResolve({ filter: /^fastify$/ }, () => ({ path: '../fastify/index.js', external: true })),
}

export async function bundleFastify(): Promise<void> {
  const { metafile } = await build({
    stdin: { contents: "export { default } from 'fastify'", resolveDir: '.' },
    outfile: `${FOLDER}/index.js`,
    bundle: true,
    platform: 'node',
    format: 'esm',
    minifyWhitespace: true,
    lineLimit: 160,
    external: ON_DEMAND,
    banner: { js: REQUIRE },
    metafile: true,
  })
  const packages = Object.keys(metafile.inputs).flatMap(
    (file) => /^.*node_modules\/(@[^/]+\/)?[^/]+/.exec(file)?.[0] ?? [],
  )
  writeFileSync(`${FOLDER}/LICENSES.txt`, [...new Set(packages)].sort().map(noticeOf).join('\n\n'))
}

export function noticeOf(folder: string): string {
  const { name, version, license } = JSON.parse(readFileSync(`${folder}/package.json`, 'utf8'))
  const texts = readdirSync(folder).filter((file) => /^licen[cs]e/i.test(file))
  return [`== ${name} ${version} (${license})`, ...texts.map((file) => readFileSync(`${folder}/${file}`, 'utf8'))].join(
    '\n\n',
  )
}
