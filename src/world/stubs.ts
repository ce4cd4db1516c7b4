// Answers that a test supplies for the routes that are not emulated, and for the few that yield to them.
import { noSuch, stubShadowsRoute, tooMany } from '../domain/refusals/control.ts'
import { matchesGlob } from '../lang/glob.ts'
import { LIMITS } from '../lang/limits.ts'
import { ShapeError } from '../lang/shape/check.ts'
import { anything, described, int, intBetween, object, optional, string, type Of } from '../lang/shape/shape.ts'
import { method, pathPattern, replyHeaders } from './route-spec.ts'

export const stubShape = object({
  path: described(pathPattern, 'The path to answer, in which * matches anything'),
  method: optional(method, 'Default: any'),
  status: optional(intBetween(200, 599), 'Default: 200'),
  headers: optional(replyHeaders),
  body: optional(anything, 'A string is sent as text, and anything else as JSON. Default: none'),
})

export const listedStubShape = object(
  {
    id: string,
    ...stubShape.fields,
    answered: described(int, 'How many requests it has answered'),
  },
  'Stub',
)

type Stub = Of<typeof listedStubShape>

/** A world's stubs. Of those that match, the newest answers, so that a test can change an answer. */
export class Stubs {
  readonly #methodsServedAt: (path: string) => readonly string[]
  #stubs = new Map<string, Stub>()
  #added = 0

  constructor(methodsServedAt: (path: string) => readonly string[]) {
    this.#methodsServedAt = methodsServedAt
  }

  list(): Stub[] {
    return [...this.#stubs.values()]
  }

  add(spec: Of<typeof stubShape>): Stub {
    if (spec.path.startsWith('/_mock')) throw new ShapeError(['path'], 'cannot be a control route')
    const shadowed = this.#methodsServedAt(spec.path).find((served) => served === (spec.method ?? served))
    if (shadowed) throw stubShadowsRoute(shadowed, spec.path)
    if (this.#stubs.size >= LIMITS.controls) throw tooMany('stubs', LIMITS.controls)

    const stub = { id: `stub-${++this.#added}`, ...spec, answered: 0 }
    this.#stubs.set(stub.id, stub)
    return stub
  }

  remove(id: string): void {
    if (!this.#stubs.delete(id)) throw noSuch('stub', id, [...this.#stubs.keys()])
  }

  clear(): void {
    this.#stubs.clear()
  }

  /** As new, with IDs that start again. Gives a function that undoes this. */
  reset(): () => void {
    const [stubs, added] = [this.#stubs, this.#added]
    this.#stubs = new Map()
    this.#added = 0
    return () => {
      this.#stubs = stubs
      this.#added = added
    }
  }

  find(method: string, path: string): Stub | undefined {
    return this.list().findLast((stub) => (stub.method ?? method) === method && matchesGlob(stub.path, path))
  }

  answer(method: string, path: string): Stub | undefined {
    const found = this.find(method, path)
    if (found) found.answered++
    return found
  }
}
