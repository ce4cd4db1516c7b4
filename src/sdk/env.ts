import { HOME_REGION } from '../domain/region.ts'

export type ClientEnv = Record<'NOMAD_ADDR' | 'NOMAD_TOKEN' | 'NOMAD_REGION', string>

/** All three are always set, so that a child process inherits no token or region that was meant for a real cluster. */
export function clientEnv(address: string, token = '', region = HOME_REGION): ClientEnv {
  return { NOMAD_ADDR: address, NOMAD_TOKEN: token, NOMAD_REGION: region }
}
