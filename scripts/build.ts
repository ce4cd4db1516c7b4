// Bundles the command, the library and the dashboard into dist/. Node starts much sooner from a few files than from
// two hundred. Packages stay outside the bundle but for Fastify, and tsc writes the types.
import { build, type BuildOptions } from 'esbuild'
import { execFileSync } from 'node:child_process'
import { chmodSync, mkdirSync, rmSync, writeFileSync } from 'node:fs'
import { createRequire } from 'node:module'
import { bundledFastify, bundleFastify, noticeOf } from './bundle-fastify.ts'

rmSync('dist', { recursive: true, force: true })

const forNode: BuildOptions = {
  bundle: true,
  packages: 'external',
  platform: 'node',
  target: 'node20',
  define: { WORKER_FILE: '"dist/sdk/worker.js"' },
}

await build({
  ...forNode,
  entryPoints: ['src/index.ts', 'src/cli/main.ts', 'src/sdk/worker.ts', 'src/http/server.ts'],
  outdir: 'dist',
  // As deep as src/runtime/, so that package-files.ts finds the package's root from either.
  chunkNames: 'chunks/[name]-[hash]',
  splitting: true,
  format: 'esm',
  plugins: [bundledFastify],
})
await bundleFastify()
chmodSync('dist/cli/main.js', 0o755)

// Only the controls are in it, and no package: the server is the same ES module.
await build({
  ...forNode,
  entryPoints: ['src/index.ts'],
  outfile: 'dist/commonjs/index.cjs',
  format: 'cjs',
  plugins: [
    {
      name: 'server outside',
      setup: ({ onResolve }) =>
        onResolve({ filter: /http\/server\.ts$/ }, () => ({ path: '../http/server.js', external: true })),
    },
  ],
  define: { ...forNode.define, 'import.meta.url': 'moduleUrl' },
  banner: { js: "'use strict'\nconst moduleUrl = require('node:url').pathToFileURL(__filename).href" },
})

await build({
  entryPoints: ['src/dashboard/main.tsx', 'src/dashboard/style.css', 'src/dashboard/index.html'],
  outdir: 'dist/dashboard',
  loader: { '.html': 'copy' },
  bundle: true,
  format: 'esm',
})
writeFileSync('dist/dashboard/LICENSES.txt', noticeOf('node_modules/preact'))

// One set of types serves both entries, since an ES module can import CommonJS.
mkdirSync('dist/types')
writeFileSync('dist/types/package.json', '{ "type": "commonjs" }\n')
writeFileSync('dist/index.d.ts', "export * from './types/index.js'\n")
execFileSync(process.execPath, [createRequire(import.meta.url).resolve('typescript/bin/tsc')], { stdio: 'inherit' })
