// What a scenario is given: one way to talk to either server, and to keep what it answered.
import { on } from 'node:events'
import { createInterface } from 'node:readline'
import { setTimeout as sleep } from 'node:timers/promises'
import { parseExact } from '../../support/exact-json.ts'
import { call, open, send, type Reply, type RequestOptions } from '../../support/http.ts'
import { pluginJob, type PluginJobOptions } from '../../support/jobs.ts'
import { until } from '../../support/until.ts'
import { comparedHeaders, spelling, withoutZeroValues, type Entry } from './entry.ts'
import { Normaliser, type NormaliseOptions } from './normalise.ts'
import type { CsiCall, Needs, Target } from './target.ts'

/** A deliberate difference: the reason, and what the emulator gives where it departs from the recording. */
export interface Difference extends Pick<Entry, 'status' | 'calls'> {
  because: string
  text?: string | RegExp
  /** The whole normalised body, or a test of it. */
  body?: unknown | ((body: any) => boolean)
}

export interface NoteOptions extends NormaliseOptions {
  differs?: Difference
  /** Writes race for the indexes that this shows, so only those within one record are held to Nomad's order. */
  races?: boolean
}

export interface StepOptions extends RequestOptions, NoteOptions {
  /** Records the CSI calls made before the reply. */
  calls?: boolean
  /** Records only this part of a JSON body, for a step about one fact of a reply that another step records whole. */
  pick?: (body: any) => unknown
  /** Nomad's text shows a Go parser's internals after this prefix. The emulator's must only start the same way. */
  ownWordsAfter?: string
}

export interface Step {
  entry: Entry
  options: StepOptions
  hint?: string
}

export interface LineStream {
  /** The next line, parsed; `undefined` when the stream ends or stays silent for `ms`. */
  next(ms?: number): Promise<any>
  close(): void
}

export class Session {
  readonly steps: Step[] = []
  readonly #normaliser = new Normaliser()
  #callsTaken = 0

  private constructor(
    readonly target: Target,
    readonly needs: Needs,
  ) {}

  static async open(target: Target, needs: Needs): Promise<Session> {
    const session = new Session(target, needs)
    const { json: nodes = [] } = await session.send('GET /v1/nodes')
    for (const { ID, Name } of nodes) session.name(ID, Name)
    return session
  }

  /** Sends a request such as `GET /v1/regions`, and records the reply. */
  async step(title: string, request: string, options: StepOptions = {}): Promise<Reply> {
    const callsBefore = this.target.calls().length
    const reply = await this.send(request, options)
    const { pick = (body) => body, calls = this.needs.calls } = options
    const content = reply.json === undefined ? { text: reply.text } : { body: pick(reply.json) }
    this.#keep(title, options, { request, reply, ...content, calls: calls ? this.#callsFrom(callsBefore) : undefined })
    return reply
  }

  /** Records any value that both servers should agree on. */
  note(title: string, value: unknown, options: NoteOptions = {}): void {
    this.#keep(title, options, { body: value })
  }

  /** Opens a streaming reply and records its status and headers. Pass the lines that matter to `note`. */
  async stream(title: string, request: string, options: StepOptions = {}): Promise<LineStream> {
    const response = await open(this.target, request, options)
    const reply = { status: response.statusCode ?? 0, headers: response.headers, text: '' }
    this.#keep(title, options, { request, reply })
    const reader = createInterface({ input: response }).on('error', () => {}) // closing a stream aborts it
    const lines = on(reader, 'line', { close: ['close'] })
    let pending: ReturnType<typeof lines.next> | undefined
    return {
      async next(ms = 5000) {
        pending ??= lines.next()
        const line = await Promise.race([pending, sleep(ms, undefined, { ref: false })])
        if (!line || line.done) return undefined
        pending = undefined
        return parseExact(line.value[0])
      },
      close: () => response.destroy(),
    }
  }

  /** Sends a request without recording it. */
  send(request: string, options?: RequestOptions): Promise<Reply> {
    return send(this.target, request, options)
  }

  /** Sends a request that must succeed, without recording it, and gives its parsed body. */
  call(request: string, body?: unknown): Promise<any> {
    return call(this.target, request, body)
  }

  /** Lets real Nomad settle. The emulator gets one try, since it finishes its work before it replies. */
  until<T>(what: string, check: () => Promise<T> | T, seconds?: number): Promise<NonNullable<T>> {
    return until(what, check, this.target.isReal ? seconds : 0)
  }

  /** Gives real Nomad time, where no reply tells that it has settled. */
  async pause(ms: number): Promise<void> {
    if (this.target.isReal) await sleep(ms)
  }

  /** Shows `id` as `<name>` in the recording. */
  name(id: string, name: string): void {
    this.#normaliser.name(id, name)
  }

  /** The CSI calls since this was last called. */
  takeCalls(): CsiCall[] {
    const calls = this.#callsFrom(this.#callsTaken)
    this.#callsTaken += calls.length
    return calls
  }

  /** Runs a simulated plugin on every node, and waits until it is healthy. Several may start at once. */
  async startPlugin(id: string, options: PluginJobOptions = {}): Promise<void> {
    const { type = 'monolith' } = options
    const { nodes = 1 } = this.needs
    await this.call('PUT /v1/jobs', pluginJob(id, options))
    await this.until(`plugin ${id} to be healthy`, async () => {
      const { NodesHealthy, ControllersHealthy, ControllerRequired } = await this.call(`GET /v1/plugin/csi/${id}`)
      const hasNodes = type === 'controller' || NodesHealthy === nodes
      const needsControllers = type === 'controller' || (type === 'monolith' && ControllerRequired)
      return hasNodes && (!needsControllers || ControllersHealthy === nodes)
    })
  }

  /** Purges the only job of a plugin, and waits until the plugin is gone. */
  async stopPlugin(id: string, { type }: PluginJobOptions = {}): Promise<void> {
    await this.call(`DELETE /v1/job/${pluginJob(id, { type }).Job.ID}?purge=true`)
    await this.until(`plugin ${id} to go`, async () => (await this.send(`GET /v1/plugin/csi/${id}`)).status === 404)
  }

  #callsFrom(position: number): CsiCall[] {
    return this.target.calls().slice(position).map(withoutZeroValues)
  }

  #keep(title: string, options: StepOptions, seen: Omit<Entry, 'step'> & { reply?: Reply }): void {
    const { request, reply } = seen
    const { mask } = options
    const entry: Entry = {
      step: title,
      request: request && this.#normaliser.withKnownIds(request).replace(/\bindex=\d\d+/, 'index=<index>'),
      differs: options.differs?.because,
      status: reply?.status,
      text: this.#normaliser.normalise(seen.text, { mask }),
      body: this.#normaliser.normalise(seen.body, options),
      ...(reply?.json !== undefined && spelling(reply.text)),
      calls: this.#normaliser.normalise(seen.calls, { mask }),
      headers: reply && this.#normaliser.normalise(comparedHeaders(reply.headers), { mask }),
    }
    this.steps.push({ entry, options, hint: reply?.headers['x-mock-hint']?.toString() })
  }
}
