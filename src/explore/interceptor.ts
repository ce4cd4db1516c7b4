// Stands between a tool and one world: notes each step that the tool takes, and strikes the one that a trial names.
import { CsiError, type Rpc } from '../domain/plugins/grpc.ts'
import type { Driver } from '../driver/driver.ts'
import type { Interceptor, OpenRequest, RequestOutcome } from '../http/decorators.ts'
import type { Encoded } from '../http/reply/encode.ts'
import { LIMITS } from '../lang/limits.ts'
import { quote, type Noise } from './noise.ts'
import { Rounds, type Step, type Trial, type Way } from './plan.ts'
import { nameRequest } from './requests.ts'

const READING_CALLS: readonly Rpc[] = ['ValidateVolumeCapabilities', 'ListVolumes', 'ListSnapshots']
const CALL_HINT = 'A trial of explore failed this call.'

export interface Fault {
  trial: Trial
  noise: Noise
}

/** What an interceptor needs of the run that it watches. */
export interface RunHandle {
  kill(): void
  /** Hears of each request that is answered. */
  onAnswer(): void
}

/** For one run of the tool. */
export class RunInterceptor implements Interceptor {
  readonly steps: Step[] = []
  hasStruck = false
  /** The operation that Nomad last refused. */
  lastRefused: string | undefined
  readonly #run: RunHandle
  readonly #trial: Trial | undefined
  readonly #rounds: Rounds | undefined
  readonly #open = new WeakMap<OpenRequest, { step: Step; way: Way | undefined }>()
  #writes = 0
  /** A command may arrange its own world through the controls, and the calls that those cause are none of its steps. */
  #controlsUnderWay = 0

  constructor(run: RunHandle, fault?: Fault) {
    this.#run = run
    this.#trial = fault?.trial
    this.#rounds = fault && new Rounds(fault.noise)
  }

  before(call: OpenRequest): void {
    const { method, path, route, query, response, world } = call
    if (call.isTestRequest || !path.startsWith('/v1/')) {
      this.#controlsUnderWay++
      return void response.once('close', () => this.#controlsUnderWay--)
    }
    const isBlocking = route?.watch !== undefined && Number(query.get('index')) > 0
    const step = this.#note({ type: method === 'GET' ? 'read' : 'write', ...nameRequest(call), isWatch: isBlocking })
    const way = this.#wayFor(step)
    this.#open.set(call, { step, way })
    if (this.#strikes(way === 'fail')) world.faults.add({ path: '*', times: 1, body: 'No cluster leader' })
    if (this.#strikes(way === 'cut' && isBlocking)) world.faults.add({ path: '*', times: 1, drop: 'before' })
  }

  after(call: OpenRequest, outcome: RequestOutcome, reply: Encoded): void {
    const { step, way } = this.#open.get(call) ?? {}
    if (!step) return
    const { stream, status } = reply
    Object.assign(step, outcome, stream && { isWatch: true })
    if (outcome.hasWritten) this.#writes++
    if (status >= 400) this.lastRefused = step.operation
    this.#run.onAnswer()

    if (this.#strikes((way === 'lost-reply' || way === 'kill') && status < 400)) {
      call.isDropped = true
      if (way === 'kill') this.#run.kill()
    }
    if (this.#strikes(way === 'cut' && stream !== undefined)) {
      reply.stream = () => {
        stream?.()
        call.response.socket?.destroySoon()
      }
    }
  }

  /** In the place of `driver.call`. */
  call(driver: Driver): Driver['call'] {
    return async (target, rpc, request) => {
      if (this.#controlsUnderWay > 0) return driver.call(target, rpc, request)
      const text = `The CSI call ${rpc} for ${quote(target.volume ?? target.plugin)}`
      const step = this.#note({ type: 'call', operation: rpc, text })
      const way = this.#wayFor(step)
      if (this.#strikes(way === 'fail')) throw new CsiError('UNAVAILABLE', 'injected fault', CALL_HINT)
      const response = await driver.call(target, rpc, request)
      step.hasWritten = !READING_CALLS.includes(rpc)
      if (this.#strikes(way === 'timeout')) {
        throw new CsiError('DEADLINE_EXCEEDED', 'context deadline exceeded', CALL_HINT)
      }
      return response
    }
  }

  #note(taken: Omit<Step, 'writesBefore'>): Step {
    const step = { ...taken, writesBefore: this.#writes }
    if (this.steps.length < LIMITS.items) this.steps.push(step)
    return step
  }

  /** The trial's way, if this is the step that it names. */
  #wayFor(step: Step): Way | undefined {
    if (!this.#rounds || this.hasStruck) return undefined
    const { key, round } = this.#rounds.next(step)
    const { way, target } = this.#trial ?? {}
    return key === target?.key && (way === 'cut' || round === target.round) ? way : undefined
  }

  /** A trial strikes once. */
  #strikes(isDue: boolean): boolean {
    if (!isDue || this.hasStruck) return false
    return (this.hasStruck = true)
  }
}
