import { parse as parseCsv } from 'csv-parse/sync'
import { isUtf8 } from 'node:buffer'
import { STEPS, type Budget } from '../../budget.ts'
import { parseJson } from '../../json/parse.ts'
import { mapping, type Value } from '../values.ts'
import { anyOrNull, fail, fixed, listOf, text, type Functions } from './define.ts'
import { jsonOf, valueOfJson } from './json.ts'
import { decodeYaml, encodeYaml } from './yaml.ts'

const STR = text('str')

export function encodingFunctions(budget: Budget): Functions {
  const decoder = (decode: (source: string) => Value): Functions[string] =>
    fixed([STR], (source) => {
      budget.spend(source.length * STEPS.light)
      return decode(source)
    })
  return {
    base64decode: fixed([STR], (str) => utf8Of(bytesOfBase64(str))),
    base64encode: fixed([STR], (str) => Buffer.from(str).toString('base64')),
    csvdecode: decoder(decodeCsv),
    jsondecode: decoder((source) => valueOfJson(parseJson(source, { whole: true }))),
    jsonencode: fixed([anyOrNull('val')], jsonOf),
    urlencode: decoder(encodeQuery),
    yamldecode: fixed([text('src')], (source) => decodeYaml(source, budget)),
    yamlencode: fixed([anyOrNull('value')], (value) => encodeYaml(value, budget)),
  }
}

/** Node would pass over whatever is not base64. */
export function bytesOfBase64(encoded: string): Buffer {
  const digits = encoded.replace(/[\r\n]/g, '')
  const isValid = digits.length % 4 === 0 && /^[A-Za-z\d+/]*={0,2}$/.test(digits)
  return isValid ? Buffer.from(digits, 'base64') : fail('failed to decode base64 data')
}

export function utf8Of(bytes: Buffer): string {
  return isUtf8(bytes) ? bytes.toString() : fail('the result is not valid UTF-8')
}

/** Go and browsers disagree on two characters. */
function encodeQuery(str: string): string {
  return new URLSearchParams({ '': str }).toString().slice(1).replaceAll('*', '%2A').replaceAll('%7E', '~')
}

function decodeCsv(source: string): Value {
  let records: string[][]
  try {
    records = parseCsv(source, { skip_empty_lines: true, record_delimiter: ['\r\n', '\n'] })
  } catch (error) {
    fail(`CSV parse error on line ${(error as { lines: number }).lines}`)
  }
  const [header = fail('missing header line'), ...rows] = records
  if (new Set(header).size < header.length) fail('duplicate column name')
  return listOf(
    rows.map((row) =>
      mapping(
        'object',
        header.map((name, at) => [name, row[at] ?? '']),
      ),
    ),
  )
}
