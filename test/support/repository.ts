// Files for `check` to judge, and a way to have it judge them in this process.
import { mkdirSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import type { Test } from 'tap'
import { check } from '../../src/check/check.ts'
import { readCheckOptions } from '../../src/check/options.ts'
import { scratch } from './world.ts'

export const spec = (id: string, { plugin = 'ebs', mode = 'single-node-writer', more = '' } = {}) => `type = "csi"
id = "${id}"
name = "${id.replace(/[[\]]/g, '')}"
plugin_id = "${plugin}"
capability {
  access_mode = "${mode}"
  attachment_mode = "file-system"
}
${more}
`

export const volume = (
  source: string,
  { name = 'data', mode = 'single-node-writer', more = '' } = {},
) => `volume "${name}" {
  type = "csi"
  source = "${source}"
  access_mode = "${mode}"
  attachment_mode = "file-system"
  ${more}
}`

export const hostVolume = (source: string, more = '') =>
  `volume "host" {\ntype = "host"\nsource = "${source}"\n${more}\n}`

export const constraint = (attribute: string, value: string, operator = '=') =>
  `constraint {\nattribute = "\${${attribute}}"\noperator = "${operator}"\nvalue = "${value}"\n}`

export const job = (
  id: string,
  { top = '', group = '', task = '', driver = 'docker', image = 'app' } = {},
) => `job "${id}" {
  ${top}
  group "main" {
    ${group}
    task "app" {
      driver = "${driver}"
      config {
        image = "${image}"
      }
      ${task}
    }
  }
}
`

export const pluginJob = (
  type: string,
  { id = 'ebs', name = `${id}-${type}`, top = '', image = 'aws-ebs-csi-driver' } = {},
) =>
  job(name, {
    top: `${type === 'node' ? 'type = "system"' : ''}\n${top}`,
    image,
    task: `csi_plugin {\nid = "${id}"\ntype = "${type}"\n}`,
  })

export const EBS = { 'ebs/controller.nomad': pluginJob('controller'), 'ebs/node.nomad': pluginJob('node') }

export type Files = Record<string, string | Buffer>

export function writeFiles(folder: string, files: Files) {
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true })
    writeFileSync(join(folder, name), content)
  }
  return folder
}

/** The report has paths from the folder, and each problem has the text of its line as `at`. */
export async function checked(t: Test, files: Files, options: any = {}, env = {}) {
  const folder = writeFiles(scratch(t)('repository'), files)
  const inFolder = (name: string) => join(folder, name)
  const given = { ...options, varFiles: options.varFiles?.map(inFolder) }
  const whole = await check([folder], readCheckOptions(given), env)
  const report = JSON.parse(JSON.stringify(whole).replaceAll(`${folder}/`, ''))
  for (const problem of report.problems) problem.at = String(files[problem.file]).split('\n')[problem.line - 1]?.trim()
  return report
}
