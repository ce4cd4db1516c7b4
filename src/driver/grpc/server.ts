// A gRPC server on a Unix socket.
import { Server, ServerCredentials, status, type handleUnaryCall } from '@grpc/grpc-js'
import { once } from 'node:events'
import { lstatSync, unlinkSync } from 'node:fs'
import { connect } from 'node:net'
import { dirname } from 'node:path'
import { promisify } from 'node:util'
import { CsiError } from '../../domain/plugins/grpc.ts'
import { InputError } from '../../lang/input-error.ts'
import { METHODS } from './protocol.ts'

/** Takes and gives messages in the names of proto/csi.proto. Rejects with a `CsiError`. */
export type Answer = (rpc: string, request: unknown) => Promise<unknown>

/** Resolves to a function that stops it. Rejects with an `InputError` if the socket will not do. */
export async function serveCsi(socket: string, answer: Answer): Promise<() => void> {
  const handlerOf =
    (rpc: string): handleUnaryCall<unknown, unknown> =>
    ({ request }, reply) =>
      void answer(rpc, request).then(
        (response) => reply(null, response),
        (error: Error) => reply(statusOf(error)),
      )
  const server = new Server()
  server.addService(METHODS, Object.fromEntries(Object.keys(METHODS).map((rpc) => [rpc, handlerOf(rpc)])))
  try {
    await makeRoom(socket)
    await promisify(server.bindAsync.bind(server))(`unix:${socket}`, ServerCredentials.createInsecure())
  } catch (error) {
    throw new InputError(`cannot listen on ${socket}: ${(error as Error).message}`)
  }
  return () => server.forceShutdown()
}

function statusOf(error: Error): { code: status; details: string } {
  return error instanceof CsiError
    ? { code: status[error.code], details: error.description }
    : { code: status.INTERNAL, details: error.message }
}

/** A plugin that was killed leaves its socket behind. Nothing else is removed. */
async function makeRoom(socket: string): Promise<void> {
  if (!lstatSync(dirname(socket), { throwIfNoEntry: false })) throw new Error('its folder does not exist')
  const file = lstatSync(socket, { throwIfNoEntry: false })
  if (!file) return
  if (!file.isSocket()) throw new Error('a file that is not a socket is there')
  const client = connect(socket)
  const isInUse = await once(client, 'connect').then(
    () => true,
    ({ code }: NodeJS.ErrnoException) => code !== 'ECONNREFUSED',
  )
  client.destroy()
  if (isInUse) throw new Error('the socket is in use')
  unlinkSync(socket)
}
