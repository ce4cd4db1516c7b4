// The OpenAPI spec is generated from the emulator's routes. This holds it to what real Nomad answered.
import { Ajv2020 } from 'ajv/dist/2020.js'
import { readFileSync } from 'node:fs'
import { packageFile } from '../../../src/runtime/package-files.ts'
import { stringifyExact } from '../../support/exact-json.ts'
import type { Entry } from './entry.ts'

// test/api/spec.test.ts fails when this file is stale.
const spec = JSON.parse(readFileSync(packageFile('openapi/openapi.json'), 'utf8'))
const ajv = new Ajv2020({ strict: false, validateFormats: false, allErrors: true }).addSchema(spec, 'spec')

// A literal segment wins over a parameter, so the paths with fewer parameters are tried first.
const TEMPLATES = Object.keys(spec.paths).toSorted((a, b) => a.split('{').length - b.split('{').length)

/** Where a recorded reply with a whole JSON body departs from the spec. */
export function specViolations({ request = '', status, body: recorded }: Entry): string[] {
  if (status !== 200 || recorded === undefined) return []
  const [method, path] = request.split(/[ ?]/)
  const operation = method.toLowerCase()
  const template = TEMPLATES.find((candidate) => spec.paths[candidate][operation] && fits(candidate, path))
  if (!template) return [] // an alias, which the spec leaves out

  const steps = ['paths', template, operation, 'responses', '200', 'content', 'application/json', 'schema']
  const validate = ajv.getSchema(
    `spec#/${steps.map((step) => encodeURIComponent(step.replaceAll('/', '~1'))).join('/')}`,
  )
  if (!validate) return [`the spec gives ${method} ${template} no JSON reply`]

  const body = JSON.parse(stringifyExact(recorded).replace(/"<(index(:\d+)?|time:\w+)>"/g, '1'))
  validate(body)
  return (validate.errors ?? [])
    .filter(({ instancePath }) => !holdsHostFact(body, instancePath))
    .map(({ instancePath, message }) => `Nomad's reply breaks the spec: ${instancePath} ${message}`)
}

function fits(template: string, path: string): boolean {
  return new RegExp(`^${template.replace(/{\w+}/g, '[^/]*')}$`).test(path)
}

/** A fact of the host is recorded as a text, whatever its type was. */
function holdsHostFact(body: any, pointer: string): boolean {
  const keys = pointer.split('/').slice(1)
  return stringifyExact(keys.reduce((value, key) => value?.[key], body))?.includes('"<host>"')
}
