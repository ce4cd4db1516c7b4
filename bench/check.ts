// How long `check` takes for a whole repository, from the start of its process to the end.
import { temporaryFolder } from '../src/runtime/temporary-folder.ts'
import { runCommand } from '../test/support/command.ts'
import { constraint, EBS, job, spec, volume, writeFiles, type Files } from '../test/support/repository.ts'
import { atMost, figure, table } from './report.ts'

const NETWORK = 'network {\nport "http" {\nstatic = 8080\n}\n}\nservice {\nport = "http"\n}'

/** Each job has a volume, a static port and one of ten racks, and every fifth is a batch job. */
function jobs(count: number): Files {
  const files: Files = { ...EBS }
  for (let at = 0; at < count; at++) {
    const top = `type = "${at % 5 ? 'service' : 'batch'}"\n${constraint('meta.rack', `r${at % 10}`)}`
    files[`jobs/app-${at}.nomad.hcl`] = job(`app-${at}`, { top, group: `${NETWORK}\n${volume(`data-${at}`)}` })
    files[`volumes/data-${at}.hcl`] = spec(`data-${at}`)
  }
  return files
}

function others(count: number): Files {
  const names = Array.from({ length: count }, (_, at) => `src/${at % 500}/${at}.js`)
  return Object.fromEntries(names.map((name) => [name, `export const name = '${name}'\n`]))
}

async function seconds(files: Files): Promise<number> {
  const { path, remove } = temporaryFolder('bench')
  try {
    writeFiles(path, files)
    const start = performance.now()
    const { code, stdout, stderr } = await runCommand(['check', path])
    if (code !== 0) throw new Error(`check ended with ${code}: ${stderr}${stdout.slice(-1000)}`)
    return (performance.now() - start) / 1000
  } finally {
    remove()
  }
}

export async function check() {
  const row = table('`check` of', 'Time', 'Goal')
  const few = await seconds(jobs(200))
  row('200 jobs, each with a volume', figure(few, ' s'), atMost(few, 5, ' s'))
  const many = await seconds(jobs(2000))
  row('2,000 such jobs', figure(many, ' s'), atMost(many / few, 10, '× that'))
  row('One job among 100,000 other files', figure(await seconds({ ...jobs(1), ...others(100_000) }), ' s'), '')
}
