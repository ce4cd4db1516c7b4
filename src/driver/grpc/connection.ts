// A gRPC client for one socket of a real driver.
import { Client, credentials, status, type ClientUnaryCall, type ServiceError } from '@grpc/grpc-js'
import { CsiError, GRPC_CODE_NAMES, type FingerprintRpc, type Rpc } from '../../domain/plugins/grpc.ts'
import { LIMITS } from '../../lang/limits.ts'
import { realTime } from '../../runtime/clock.ts'
import type { CsiRequest, CsiResponse } from '../csi.ts'
import { CALL_DEADLINE_MS } from '../driver.ts'
import { MESSAGES } from './messages.ts'
import { METHODS } from './protocol.ts'
import type { Redaction } from './redaction.ts'
import { flawOf } from './replies.ts'

const CHANNEL = {
  // gRPC's own pauses between attempts grow to two minutes, long after a driver is back.
  'grpc.initial_reconnect_backoff_ms': 100,
  'grpc.max_reconnect_backoff_ms': 250,
  'grpc.use_local_subchannel_pool': 1,
  'grpc.enable_http_proxy': 0,
  // Nomad sends each call once.
  'grpc.enable_retries': 0,
}

/** Nomad waits for these without end, since formatting or checking a disk may take any time. */
const WITHOUT_DEADLINE = ['NodeStageVolume', 'NodeUnstageVolume', 'NodePublishVolume', 'NodeUnpublishVolume']

const cancelled = (): CsiError => new CsiError('CANCELLED', 'context canceled', 'The emulator is stopping.')

export class Connection {
  readonly socket: string
  readonly #client: Client
  /** For the emulator's own lists, which may pass the 4 MiB that Nomad takes in one reply. */
  readonly #listClient: Client
  readonly #redaction: Redaction
  readonly #calls = new Set<ClientUnaryCall>()
  #isClosed = false

  constructor(socket: string, redaction: Redaction) {
    this.socket = socket
    this.#redaction = redaction
    this.#client = new Client(`unix:${socket}`, credentials.createInsecure(), CHANNEL)
    const roomy = { ...CHANNEL, 'grpc.max_receive_message_length': LIMITS.dataBytes }
    this.#listClient = new Client(`unix:${socket}`, credentials.createInsecure(), roomy)
  }

  /** Rejects with a `CsiError` that holds no secret. */
  call<R extends Rpc>(rpc: R, request: CsiRequest<R>): Promise<CsiResponse<R>> {
    return this.#call(this.#client, rpc, request, WITHOUT_DEADLINE.includes(rpc) ? Infinity : CALL_DEADLINE_MS)
  }

  /** Reads one page for the emulator itself, and not on Nomad's behalf. */
  list<R extends 'ListVolumes' | 'ListSnapshots'>(
    rpc: R,
    request: CsiRequest<R>,
    timeoutMs: number,
  ): Promise<CsiResponse<R>> {
    return this.#call(this.#listClient, rpc, request, timeoutMs)
  }

  /** Gives the reply as protobuf has it. */
  ask(rpc: FingerprintRpc, timeoutMs: number): Promise<unknown> {
    return this.#send(this.#client, rpc, {}, timeoutMs, (text) => this.#redaction.apply(text))
  }

  /** Fails the calls that still wait, and all later ones. */
  close(): void {
    this.#isClosed = true
    for (const call of this.#calls) call.cancel()
    this.#client.close()
    this.#listClient.close()
  }

  async #call<R extends Rpc>(
    client: Client,
    rpc: R,
    request: CsiRequest<R>,
    timeoutMs: number,
  ): Promise<CsiResponse<R>> {
    this.#redaction.remember(request)
    const redact = (text: string): string => this.#redaction.apply(text, request)
    const response = MESSAGES[rpc].response.read(
      await this.#send(client, rpc, MESSAGES[rpc].request.write(request), timeoutMs, redact),
    )
    const flaw = flawOf(rpc, response)
    if (flaw) throw new CsiError('INTERNAL', `the reply to ${rpc} ${flaw}`, this.#hint('broke the CSI specification'))
    return response && 'message' in response ? { ...response, message: redact(response.message ?? '') } : response
  }

  #send(
    client: Client,
    rpc: keyof typeof METHODS,
    wire: unknown,
    timeoutMs: number,
    redact: (text: string) => string,
  ): Promise<unknown> {
    const { path, requestSerialize, responseDeserialize } = METHODS[rpc]
    return new Promise((resolve, reject) => {
      if (this.#isClosed) throw cancelled()
      const answer = (error: ServiceError | null, reply: unknown): void => {
        this.#calls.delete(call)
        if (error) reject(this.#errorOf(error, redact))
        else resolve(reply)
      }
      const options = { deadline: realTime() + timeoutMs }
      const call = client.makeUnaryRequest(path, requestSerialize, responseDeserialize, wire, options, answer)
      this.#calls.add(call)
    })
  }

  #errorOf({ code, details }: ServiceError, redact: (text: string) => string): CsiError {
    if (this.#isClosed) return cancelled()
    const name = GRPC_CODE_NAMES.find((known) => status[known] === code) ?? 'UNKNOWN'
    if (/^Deadline exceeded after/.test(details)) {
      return new CsiError(name, 'context deadline exceeded', this.#hint('gave no answer in time'))
    }
    const what = name === 'UNAVAILABLE' ? 'is not running, or says that it is unavailable' : 'refused the call'
    return new CsiError(name, redact(details), this.#hint(what))
  }

  #hint(what: string): string {
    return `The real driver at ${this.socket} ${what}. Its own log may say more.`
  }
}
