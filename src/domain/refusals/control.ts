// Refusals of the control routes.
import { unknownName } from '../../lang/suggest.ts'
import { Refusal } from '../refusal.ts'

const refuse = (status: number, message: string): Refusal => new Refusal(status, message, message)

export const noSuch = (what: string, name: string, known: readonly string[]): Refusal =>
  refuse(404, unknownName(what, name, known))

export const tooMany = (what: string, limit: number): Refusal =>
  refuse(400, `there are already ${limit} ${what}, which is the limit; delete one first`)

export const regionExists = (name: string): Refusal => refuse(409, `region "${name}" already exists`)

export const homeRegionStays = (name: string): Refusal =>
  refuse(409, `region "${name}" cannot be deleted; POST /_mock/reset empties it`)

export const injectedFault = (status: number, body: string, hint: string): Refusal => new Refusal(status, body, hint)

export const emptyName = (what: string): Refusal => {
  const message = `the path must end in the ${what}`
  return new Refusal(400, message, message)
}
