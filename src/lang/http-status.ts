import { STATUS_CODES } from 'node:http'

/** Such as `NOT_FOUND` for 404. */
export function errorCodeOf(status: number): string {
  return (STATUS_CODES[status] ?? 'Error').toUpperCase().replace(/\W+/g, '_')
}
