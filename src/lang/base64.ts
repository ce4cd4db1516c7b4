import { InputError } from './input-error.ts'

/** As strict as Go, where Node passes over what it cannot read. Only line breaks are skipped. */
export function parseBase64(text: string): Buffer {
  const data = text.replace(/[\r\n]/g, '')
  const end = data.search(/[^A-Za-z\d+/]|$/)
  const loose = end % 4
  const padding = loose < 2 ? '' : '='.repeat(4 - loose)
  if (loose !== 1 && data.slice(end) === padding) return Buffer.from(data, 'base64')

  const at = end === data.length ? end - loose : end + (data.startsWith(padding, end) ? padding.length : 0)
  throw new InputError(`illegal base64 data at input byte ${at}`, 'Encode the bytes as base64, with its padding.')
}
