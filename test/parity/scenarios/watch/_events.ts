import type { Session, StepOptions } from '../../harness/scenario.ts'
import { catchUp } from './_world.ts'

const QUIET_MS = { real: 600, emulated: 20 }

/** Opens an event stream. Each call of `lines` gives those that came since the last, once the stream falls quiet. */
export async function follow(nomad: Session, title: string, query: string, options?: StepOptions) {
  const stream = await nomad.stream(title, `GET /v1/event/stream?${query}`, options)
  const quietMs = nomad.target.isReal ? QUIET_MS.real : QUIET_MS.emulated
  async function lines(): Promise<any[]> {
    await catchUp(nomad)
    const found = []
    for (let line = await stream.next(quietMs); line; line = await stream.next(quietMs)) found.push(line)
    return found
  }
  return { lines, close: stream.close }
}

/** What a stream sends at once. */
export async function replay(nomad: Session, title: string, query: string, options?: StepOptions): Promise<any[]> {
  const stream = await follow(nomad, title, query, options)
  const lines = await stream.lines()
  stream.close()
  return lines
}

export const eventsIn = (lines: any[]): any[] => lines.flatMap((line) => line.Events ?? [])

/** Each line as the types and keys of its events. A heartbeat stays as it is. */
export const outline = (lines: any[]) =>
  lines.map((line) => line.Events?.map(({ Type, Key }: any) => `${Type} ${Key}`) ?? line)
