// Builds the command, the library and the dashboard into dist/. tsc writes the types.
import { build, type BuildOptions, type Plugin } from 'esbuild'
import { execFileSync } from 'node:child_process'
import { chmodSync, mkdirSync, rmSync, writeFileSync } from 'node:fs'
import { createRequire } from 'node:module'
import { bundleServer, noticeOf } from './bundle-server.ts'

rmSync('dist', { recursive: true, force: true })

// Every file is as deep as src/runtime/, so that package-files.ts finds the package's root from either.
const forNode: BuildOptions = {
  bundle: true,
  platform: 'node',
  target: 'node20',
  define: { WORKER_FILE: '"dist/server/worker.cjs"' },
}
const commonJs: BuildOptions = {
  ...forNode,
  format: 'cjs',
  define: { ...forNode.define, 'import.meta.url': 'moduleUrl' },
  banner: { js: "'use strict'\nconst moduleUrl = require('node:url').pathToFileURL(__filename).href" },
}

await bundleServer(commonJs)

const WAYS_INTO_THE_BUNDLE = {
  'dist/cli/main.js': 'parts.command()',
  'dist/server/worker.cjs': 'parts.worker()',
  'dist/server/index.cjs': 'export const startServer = async (options) => (await parts.server()).startServer(options)',
}
for (const [outfile, use] of Object.entries(WAYS_INTO_THE_BUNDLE)) {
  const contents = `#!/usr/bin/env node
    import { loadBundle } from './src/runtime/bundle.ts'
    const parts = loadBundle().exports
    ${use}`
  await build({ ...commonJs, stdin: { contents, resolveDir: '.' }, outfile })
}
// Node starts sooner when it need not load ES modules.
writeFileSync('dist/cli/package.json', '{ "type": "commonjs" }\n')
chmodSync('dist/cli/main.js', 0o755)

// The library holds only the controls, and no package.
const serverOutside: Plugin = {
  name: 'server outside',
  setup: ({ onResolve }) =>
    onResolve({ filter: /(http\/server|explore\/explore)\.ts$/ }, () => ({
      path: '../server/index.cjs',
      external: true,
    })),
}
const library = { entryPoints: ['src/index.ts'], plugins: [serverOutside] }
await build({ ...forNode, ...library, outfile: 'dist/library/index.js', format: 'esm' })
await build({ ...commonJs, ...library, outfile: 'dist/library/index.cjs' })
writeFileSync('dist/index.js', "export * from './library/index.js'\n")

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
