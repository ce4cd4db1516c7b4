// The image's health check. Docker gives it the container's variables but not its flags, so it reads those from the
// process that runs the given entry point.
const { readdirSync, readFileSync } = require('node:fs')
const { connect } = require('node:net')
const process = require('node:process')
const { parseArgs } = require('node:util')

function argumentsOf(pid) {
  try {
    return readFileSync(`/proc/${pid}/cmdline`, 'utf8').split('\0')
  } catch {
    return []
  }
}

const [, , entryPoint] = process.argv
const commandLine = readdirSync('/proc')
  .map(argumentsOf)
  .find(([, script]) => script === entryPoint)
if (!commandLine) throw new Error(`${entryPoint} is not running`)

const { env } = process
const text = { type: 'string' }
const args = commandLine.slice(2)
const { values } = parseArgs({ args, options: { host: text, port: text, endpoint: text }, strict: false })
const { host = env.NOMAD_CSI_MOCK_HOST, port = env.NOMAD_CSI_MOCK_PORT, endpoint = env.CSI_ENDPOINT } = values

if (args[0] === 'plugin') {
  connect(endpoint.replace(/^unix:(\/\/)?/, ''), () => process.exit(0))
} else {
  // Under TLS the server answers plain HTTP with a 400, which shows that it is up and needs no certificate.
  connect({ host, port })
    .once('data', (reply) => process.exit(/^HTTP\/1\.[01] [24]00 /.test(reply) ? 0 : 1))
    .once('end', () => process.exit(1))
    .write('GET /_mock/health HTTP/1.1\r\nHost: localhost\r\n\r\n')
}
