// Bundles the command, the library and the dashboard into dist/. Node starts much sooner from a few files than from
// two hundred. Packages stay outside the bundle, and tsc writes the types.
import { build } from 'esbuild'
import { execFileSync } from 'node:child_process'
import { chmodSync, rmSync } from 'node:fs'
import { createRequire } from 'node:module'

rmSync('dist', { recursive: true, force: true })

await build({
  entryPoints: ['src/index.ts', 'src/cli/main.ts'],
  outdir: 'dist',
  // As deep as src/runtime/, so that package-files.ts finds the package's root from either.
  chunkNames: 'chunks/[name]-[hash]',
  bundle: true,
  splitting: true,
  packages: 'external',
  platform: 'node',
  format: 'esm',
  target: 'node20',
})
chmodSync('dist/cli/main.js', 0o755)

await build({
  entryPoints: ['src/dashboard/main.ts', 'src/dashboard/style.css', 'src/dashboard/index.html'],
  outdir: 'dist/dashboard',
  loader: { '.html': 'copy' },
  bundle: true,
  format: 'esm',
})

execFileSync(process.execPath, [createRequire(import.meta.url).resolve('typescript/bin/tsc')], { stdio: 'inherit' })
