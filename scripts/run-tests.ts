// Runs the bundled tests in the given folders of .tests/. They are tap's, but tap's own runner adds loaders that take
// over a second for each file.
import { spawnSync } from 'node:child_process'
import { globSync } from 'tinyglobby'

const files = process.argv.slice(2).flatMap((folder) => globSync(`.tests/${folder}/*.js`).sort())
if (files.length === 0) throw new Error('there are no such tests in .tests/')
const flags = ['--enable-source-maps', '--test', '--test-concurrency=2', '--test-reporter=./test/support/reporter.js']
const env = { ...process.env, TAP_TIMEOUT: '900' }
process.exitCode = spawnSync(process.execPath, [...flags, ...files], { stdio: 'inherit', env }).status ?? 1
