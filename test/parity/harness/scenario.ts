import type { Session } from './session.ts'
import type { Needs } from './target.ts'

export type { Session, StepOptions } from './session.ts'

export interface Scenario {
  needs: Needs
  run(nomad: Session): Promise<void>
}

/** The default export of each file in scenarios/. It runs unchanged on real Nomad and on the emulator. */
export function scenario(needs: Needs, run: Scenario['run']): Scenario {
  return { needs, run }
}
