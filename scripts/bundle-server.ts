// Joins the command and the server into the one file that src/runtime/bundle.ts loads, and keeps its bytecode.
import { build, type BuildOptions, type Plugin } from 'esbuild'
import { isAscii } from 'node:buffer'
import { readdirSync, readFileSync, writeFileSync } from 'node:fs'
import { dirname } from 'node:path'
import type { startServer } from '../src/http/server.ts'
import { BUNDLE_FILE, loadBundle } from '../src/runtime/bundle.ts'

/** What the bundle exports. Each part runs when it is first asked for, and so does what it imports on first use. */
const PARTS = `
  export const command = () => import('./src/cli/main.ts')
  export const worker = () => import('./src/sdk/worker.ts')
  export const server = () => import('./src/http/server.ts')`

// Fastify is 130 files that every start needs, and the others cannot be required. Other packages stay outside.
const INSIDE = /^(fastify$|@noble\/hashes|@exodus\/bytes|strip-json-comments)/

// Fastify loads these only when asked to, as the API page does. They stay files of the installed Fastify.
const FASTIFYS_OWN = /^(pino|light-my-request|@fastify\/(ajv|fast-json-stringify)-compiler)$/

const packages: Plugin = {
  name: 'packages',
  setup({ onResolve, onLoad }) {
    onResolve({ filter: /^[^.]/ }, ({ path, importer, namespace }) => {
      if (namespace === 'of-fastify') return undefined
      if (!/node_modules/.test(importer)) return INSIDE.test(path) ? undefined : { path, external: true }
      return FASTIFYS_OWN.test(path) ? { path, namespace: 'of-fastify' } : undefined
    })
    onLoad({ filter: /./, namespace: 'of-fastify' }, ({ path }) => ({
      contents: `const { createRequire } = require('node:module')
        module.exports = createRequire(createRequire(__filename).resolve('fastify'))('${path}')`,
    }))
  },
}

export async function bundleServer(commonJs: BuildOptions): Promise<void> {
  const { metafile } = await build({
    ...commonJs,
    stdin: { contents: PARTS, resolveDir: '.' },
    outfile: BUNDLE_FILE,
    banner: { js: `(function (module, require, __filename) {${commonJs.banner?.js}` },
    footer: { js: '})' },
    minifyWhitespace: true,
    lineLimit: 160,
    legalComments: 'none',
    plugins: [packages],
    metafile: true,
  })
  if (!isAscii(readFileSync(BUNDLE_FILE))) throw new Error(`${BUNDLE_FILE} must be ASCII: escape the character`)
  const folders = Object.keys(metafile.inputs).flatMap(
    (file) => /^.*node_modules\/(@[^/]+\/)?[^/]+/.exec(file)?.[0] ?? [],
  )
  writeFileSync(`${dirname(BUNDLE_FILE)}/LICENSES.txt`, [...new Set(folders)].sort().map(noticeOf).join('\n\n'))
  // An install whose scripts are blocked has no SQLite yet. It starts more slowly, and is otherwise the same.
  await keepBytecode().catch(({ message }) => console.warn(`No bytecode is kept: ${message.split('\n')[0]}`))
}

/** Runs what most tests do first, since V8 compiles a function only when it is called. */
async function keepBytecode(): Promise<void> {
  const { exports, saveBytecode } = loadBundle<{ server(): Promise<{ startServer: typeof startServer }> }>()
  const { address, close } = await (await exports.server()).startServer()
  const RequestedCapabilities = [{ AccessMode: 'single-node-writer', AttachmentMode: 'file-system' }]
  const body = JSON.stringify({ Volumes: [{ ID: 'db', Name: 'db', PluginID: 'sim', RequestedCapabilities }] })
  try {
    await fetch(`${address}/v1/volume/csi/db/create`, { method: 'PUT', body })
    for (const path of ['volume/csi/db', 'volumes?type=csi']) await fetch(`${address}/v1/${path}`)
    saveBytecode()
  } finally {
    await close()
  }
}

export function noticeOf(folder: string): string {
  const { name, version, license } = JSON.parse(readFileSync(`${folder}/package.json`, 'utf8'))
  const texts = readdirSync(folder).filter((file) => /^licen[cs]e/i.test(file))
  return [`== ${name} ${version} (${license})`, ...texts.map((file) => readFileSync(`${folder}/${file}`, 'utf8'))].join(
    '\n\n',
  )
}
