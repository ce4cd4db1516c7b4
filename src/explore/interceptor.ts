// Stands between a tool and one world: notes each step that the tool takes, and strikes the one that a trial names.
import { CsiError, type Rpc } from '../domain/plugins/grpc.ts'
import type { Driver } from '../driver/driver.ts'
import type { Interceptor, OpenRequest, RequestOutcome } from '../http/decorators.ts'
import type { Encoded } from '../http/reply/encode.ts'
import { LIMITS } from '../lang/limits.ts'
import { quote, type Noise } from './noise.ts'
import { OccurrenceCounter, type Step, type Trial, type FaultType } from './plan.ts'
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
  /** Called for each request that is answered. */
  onAnswer(): void
}

/** For one run of the tool. */
export class RunInterceptor implements Interceptor {
  readonly steps: Step[] = []
  hasStruck = false
  /** Such as `a 409 to PUT /v1/var/:path`, unless a write has succeeded since. */
  lastRefusal: string | undefined
  readonly #run: RunHandle
  readonly #trial: Trial | undefined
  readonly #counter: OccurrenceCounter | undefined
  readonly #open = new WeakMap<OpenRequest, { step: Step; faultType: FaultType | undefined }>()
  #writes = 0
  /** A command may arrange its own world through the controls, and the calls that those cause are none of its steps. */
  #controlsUnderWay = 0

  constructor(run: RunHandle, fault?: Fault) {
    this.#run = run
    this.#trial = fault?.trial
    this.#counter = fault && new OccurrenceCounter(fault.noise)
  }

  before(call: OpenRequest): void {
    const { method, path, route, query, response, world } = call
    if (call.isTestRequest || !path.startsWith('/v1/')) {
      this.#controlsUnderWay++
      return void response.once('close', () => this.#controlsUnderWay--)
    }
    const isBlocking = route?.watch !== undefined && Number(query.get('index')) > 0
    const step = this.#note({ type: method === 'GET' ? 'read' : 'write', ...nameRequest(call), isWatch: isBlocking })
    const faultType = this.#faultTypeFor(step)
    this.#open.set(call, { step, faultType })
    if (this.#strikes(faultType === 'fail')) world.faults.add({ path: '*', times: 1, body: 'No cluster leader' })
    if (this.#strikes(faultType === 'cut' && isBlocking)) world.faults.add({ path: '*', times: 1, drop: 'before' })
  }

  after(call: OpenRequest, outcome: RequestOutcome, reply: Encoded): void {
    const { step, faultType } = this.#open.get(call) ?? {}
    if (!step) return
    const { stream, status } = reply
    Object.assign(step, outcome, stream && { isWatch: true })
    // How often a lock is renewed depends on real time, so renewals count once, as a poll does.
    if (step.operation === 'lock-renew') step.hasWritten = false
    if (step.hasWritten) {
      this.#writes++
      this.lastRefusal = undefined
    }
    if (status >= 400) this.lastRefusal = `a ${status} to ${call.method} ${call.route?.url ?? 'an unknown route'}`
    this.#run.onAnswer()

    if (this.#strikes((faultType === 'lost-reply' || faultType === 'kill') && status < 400)) {
      call.isDropped = true
      if (faultType === 'kill') this.#run.kill()
    }
    if (this.#strikes(faultType === 'cut' && stream !== undefined)) {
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
      const faultType = this.#faultTypeFor(step)
      if (this.#strikes(faultType === 'fail')) throw new CsiError('UNAVAILABLE', 'injected fault', CALL_HINT)
      const response = await driver.call(target, rpc, request)
      step.hasWritten = !READING_CALLS.includes(rpc)
      if (this.#strikes(faultType === 'timeout')) {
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

  /** The trial's type of fault, if this is the step that it names. */
  #faultTypeFor(step: Step): FaultType | undefined {
    if (!this.#counter || this.hasStruck) return undefined
    const { key, occurrence } = this.#counter.next(step)
    const { faultType, target } = this.#trial ?? {}
    return key === target?.key && (faultType === 'cut' || occurrence === target.occurrence) ? faultType : undefined
  }

  /** A trial strikes once. */
  #strikes(isDue: boolean): boolean {
    if (!isDue || this.hasStruck) return false
    return (this.hasStruck = true)
  }
}
