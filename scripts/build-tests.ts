// Bundles the tests into .tests/. Under tsx each test file takes seconds to load the source, longer than most take to run.
import { build, type Plugin } from 'esbuild'
import { readFileSync, rmSync } from 'node:fs'
import { pathToFileURL } from 'node:url'

/** A module finds its files from where its source lies. */
const sourceUrls: Plugin = {
  name: 'source URLs',
  setup: ({ onLoad }) =>
    onLoad({ filter: /\.ts$/ }, ({ path }) => ({
      contents: `const sourceUrl = ${JSON.stringify(pathToFileURL(path))};${readFileSync(path, 'utf8')}`,
      loader: 'ts',
    })),
}

rmSync('.tests', { recursive: true, force: true })
await build({
  entryPoints: [
    // Files run in the order of their names. The longest comes first, so that it does not run alone at the end.
    { in: 'test/parity/parity.test.ts', out: '0-parity.test' },
    ...['unit', 'api', 'model', 'clients'].map((folder) => `test/${folder}/*.test.ts`),
  ],
  outbase: 'test',
  outdir: '.tests',
  chunkNames: 'chunks/[name]-[hash]',
  bundle: true,
  splitting: true,
  packages: 'external',
  platform: 'node',
  format: 'esm',
  target: 'node20',
  sourcemap: true,
  sourcesContent: false,
  define: { 'import.meta.url': 'sourceUrl' },
  plugins: [sourceUrls],
})
