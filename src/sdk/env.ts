import { HOME_REGION } from '../domain/region.ts'
import type { TlsEnv } from '../domain/tls.ts'
import type { RunEnvironment } from '../explore/tool.ts'

export type ClientEnv = Record<'NOMAD_ADDR' | 'NOMAD_TOKEN' | 'NOMAD_REGION', string> & TlsEnv

export type TrialEnv = ClientEnv & { NOMAD_CSI_MOCK_TRIAL_DIR: string }

export interface Reach {
  address: string
  token?: string
  tlsEnv?: TlsEnv
}

/** The first three are always set, so that a child process inherits no token or region that was meant for a real cluster. */
export function clientEnv({ address, token = '', tlsEnv }: Reach, region = HOME_REGION): ClientEnv {
  return { NOMAD_ADDR: address, NOMAD_TOKEN: token, NOMAD_REGION: region, ...tlsEnv }
}

export function trialEnv(environment: RunEnvironment): TrialEnv {
  return { ...clientEnv(environment), NOMAD_CSI_MOCK_TRIAL_DIR: environment.folder }
}
