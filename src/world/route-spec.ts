// How users name requests, and the replies that they want for them: in faults, stubs and the journal's filter.
import { ShapeError } from '../lang/shape/check.ts'
import { anything, converted, either, float, list, oneOf, record, string } from '../lang/shape/shape.ts'
import { shortText } from '../lang/shape/short-text.ts'

const HEADER_NAME = /^[\w!#$%&'*+.^`|~-]+$/
const FRAMING_HEADER = /^(connection|content-encoding|content-length|trailer|transfer-encoding)$/i
// Clients refuse a reply whose headers pass 8 or 16 KiB.
const MOST_HEADER_BYTES = 8192

export const pathPattern = converted(shortText, (text) => {
  if (!/^[/*]/.test(text)) throw new ShapeError([], 'must start with / or *')
  if (text.includes('?')) throw new ShapeError([], 'is matched without the query, so it cannot hold a ?')
  return text
})

export const method = oneOf(['GET', 'PUT', 'POST', 'DELETE'])

export const replyBody = either(string, record(anything), list(anything))

export const replyHeaders = converted(record(either(string, converted(float, String))), (headers) => {
  for (const [name, value] of Object.entries(headers)) {
    if (!HEADER_NAME.test(name)) throw new ShapeError([name], 'is no valid name for a header')
    if (FRAMING_HEADER.test(name)) throw new ShapeError([name], 'is set by the server, since it frames the reply')
    if (/\p{Cc}/u.test(value)) throw new ShapeError([name], 'must be one line, with no control characters')
  }
  if (Buffer.byteLength(JSON.stringify(headers)) > MOST_HEADER_BYTES) {
    throw new ShapeError([], `are longer than the limit of ${MOST_HEADER_BYTES / 1024} KiB`)
  }
  return headers
})
