// How a task proves who it is, and gets its secrets: `identity`, `secret` and `vault`.
import { goQuote } from '../../../lang/go-text.ts'
import type { Identity, Secret } from '../blocks/task.ts'
import type { Task } from '../job.ts'
import { broken, nested, repeats, type Problems } from './problem.ts'

const CHANGE_MODES = ['', 'noop', 'restart', 'signal']
const IDENTITY_NAME = /^[a-zA-Z0-9-_]{1,128}$/
const SECRET_NAME = /^[a-zA-Z0-9_]{1,128}$/

export function* identityProblems(identity: Identity): Problems {
  const { Name, Audience, ChangeMode, ChangeSignal, File, Filepath, TTL } = identity
  if (!IDENTITY_NAME.test(Name)) yield `invalid name ${goQuote(Name)}. Must match regex ${IDENTITY_NAME.source}`
  for (const [at, audience] of (Audience ?? []).entries()) {
    if (audience === '') yield `an empty string is an invalid audience (${at + 1})`
  }
  const isKnown = CHANGE_MODES.includes(ChangeMode)
  yield* broken([
    [!isKnown, `invalid change_mode: ${ChangeMode}`],
    [ChangeMode === 'signal' && !ChangeSignal, 'change_signal must be specified when using change_mode="signal"'],
    [
      isKnown && ChangeMode !== 'signal' && ChangeSignal,
      `can only use change_signal=${goQuote(ChangeSignal)} with change_mode="signal"`,
    ],
    [TTL > 0 && Name === 'default', 'ttl for default identity not yet supported'],
    [TTL < 0, 'ttl must be >= 0'],
    [Filepath && !File, 'file parameter must be true in order to specify filepath'],
  ])
}

export function* secretProblems({ Secrets, Vault }: Task): Problems {
  const isRepeated = repeats()
  for (const secret of Secrets ?? []) {
    const name = goQuote(secret.Name)
    if (isRepeated(secret.Name)) yield `Duplicate secret ${name} found`
    if (secret.Provider === 'vault' && !Vault) yield `Secret ${name} has provider "vault" but no vault block`
    yield* nested(`Secret ${name} is invalid: `, ownProblems(secret))
  }
}

function ownProblems({ Name, Provider, Path, Config, Env }: Secret): Problems {
  const isBuiltIn = Provider === 'nomad' || Provider === 'vault'
  return broken([
    [Name === '', 'secret name cannot be empty'],
    [!SECRET_NAME.test(Name), `secret name must match regex ${SECRET_NAME.source}`],
    [Provider === '', 'secret provider cannot be empty'],
    [Path === '', 'secret path cannot be empty'],
    [isBuiltIn && Env, `${Provider} provider cannot use the env block`],
    [!isBuiltIn && Config, `custom plugin provider ${Provider} cannot use the config block`],
  ])
}

export function vaultProblems({ Vault }: Task): Problems {
  const mode = typeof Vault?.ChangeMode === 'string' ? Vault.ChangeMode : ''
  return broken([
    [!CHANGE_MODES.includes(mode), `Unknown change mode ${goQuote(mode)}`],
    [mode === 'signal' && Vault?.ChangeSignal === '', 'Signal must be specified when using change mode "signal"'],
  ])
}
