import { volume } from '../../../support/volumes.ts'
import type { Session, StepOptions } from '../../harness/scenario.ts'

type Fields = Record<string, unknown>

export const OPERATIONS = ['register', 'create'] as const
export type Operation = (typeof OPERATIONS)[number]

/** The recorded steps that volume scenarios are made of. */
export function volumeSteps(nomad: Session) {
  const batch = (
    operation: Operation,
    title: string,
    Volumes: Fields[],
    options: StepOptions & { query?: string } = {},
  ) => {
    const path = `/v1/volume/csi/any${operation === 'create' ? '/create' : ''}${options.query ?? ''}`
    return nomad.step(`${operation}: ${title}`, `PUT ${path}`, { body: { Volumes }, ...options })
  }
  const write = (operation: Operation, title: string, id: string, fields?: Fields) =>
    batch(operation, title, [volume(id, fields)])

  return {
    batch,
    write,
    register: (title: string, id: string, fields?: Fields) => write('register', title, id, fields),
    create: (title: string, id: string, fields?: Fields) => write('create', title, id, fields),
    read: (id: string) => nomad.step(`read ${id}`, `GET /v1/volume/csi/${encodeURIComponent(id)}`),
    storedIds: (title: string) =>
      nomad.step(title, 'GET /v1/volumes?type=csi&namespace=*', {
        pick: (stubs) => stubs.map(({ Namespace, ID, Name }: Fields) => `${Namespace}.${ID} (${Name})`),
      }),
    /** Sets a volume up without recording it. */
    given: (operation: Operation, id: string, fields?: Fields) =>
      nomad.call(`PUT /v1/volume/csi/any${operation === 'create' ? '/create' : ''}`, { Volumes: [volume(id, fields)] }),
  }
}

export const zones = (...names: string[]) => names.map((zone) => ({ Segments: { zone } }))
