// Refusals of the control routes.
import { inMiB } from '../../lang/limits.ts'
import { unknownName } from '../../lang/suggest.ts'
import { Refusal } from '../refusal.ts'

const refuse = (status: number, message: string): Refusal => new Refusal(status, message, message)

export const noSuch = (what: string, name: string, known: readonly string[]): Refusal =>
  refuse(404, unknownName(what, name, known))

export const tooMany = (what: string, limit: number): Refusal =>
  refuse(400, `there are already ${limit} ${what}, which is the limit; delete one first`)

export const regionExists = (name: string): Refusal => refuse(409, `region "${name}" already exists`)

export const nodeKeepsItsId = (name: string, id: string): Refusal =>
  refuse(409, `node "${name}" has the ID ${id}, and keeps it; remove the node, and add it again with the new one`)

export const nodeIdTaken = (id: string, name: string): Refusal => refuse(409, `the ID ${id} is that of node "${name}"`)

export const homeRegionStays = (name: string): Refusal =>
  refuse(409, `region "${name}" cannot be deleted; POST /_mock/reset empties it`)

export const stubShadowsRoute = (method: string, path: string): Refusal =>
  refuse(400, `${method} ${path} is emulated, and a stub cannot shadow it; a fault with "status" and "body" can`)

export const tooLargeToKeep = (what: string, limit: number): Refusal =>
  refuse(400, `the ${what} would hold more than the limit of ${inMiB(limit)}; delete one first`)

export const emptyName = (what: string): Refusal => {
  const message = `the path must end in the ${what}`
  return new Refusal(400, message, message)
}

export const regionClosed = (name: string): Refusal =>
  new Refusal(500, 'No path to region', `The region "${name}" was deleted, or the server stopped, while this waited.`)
