// A log in frames, which follow each other with nothing between them.
import { encodeJson } from '../../lang/json/encode.ts'
import { int, optional, string, struct } from '../../lang/shape/shape.ts'

export const frameShape = struct('structs.StreamFrame', {
  Data: optional(string, 'In base64'),
  File: optional(string),
  Offset: optional(int, 'Where the data ends'),
})

export const HEARTBEAT_FRAME = '{}'

const FRAME_BYTES = 64 * 1024

/** `end` is the offset at which the data ends. */
export function logFrames(task: string, stream: string, data: Buffer, end: number): string {
  const frames = Array.from({ length: Math.ceil(data.length / FRAME_BYTES) }, (_, number) => {
    const part = data.subarray(number * FRAME_BYTES, (number + 1) * FRAME_BYTES)
    const Offset = end - data.length + number * FRAME_BYTES + part.length
    return encodeJson({ Data: part.toString('base64'), File: `alloc/logs/${task}.${stream}.0`, Offset })
  })
  return frames.join('')
}
