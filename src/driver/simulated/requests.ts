// What a profile demands of a request, whatever is in storage: its name, secrets and contexts.
import { CsiError, type Rpc } from '../../domain/plugins/grpc.ts'
import type { Secrets } from '../../domain/secrets.ts'
import type { StringMap } from '../../domain/volumes/volume.ts'
import type { CsiRequest } from '../csi.ts'
import { checkValues, isSet, reader } from './parameters.ts'
import { enforce, errorOf, type Simulation } from './simulation.ts'

export function checkName(simulation: Simulation, name: string, kind: 'nameForm' | 'snapshotNameForm'): void {
  const form = simulation.profile.ids[kind]
  if (form?.test(name) === false) enforce(simulation, 'badName', { name, choices: form.description })
}

/** For any call. */
export function checkLimits(simulation: Simulation, request: CsiRequest<Rpc>): void {
  const { limits } = simulation.profile
  if (!limits) return
  const nameBytes = 'name' in request ? Buffer.byteLength(request.name) : 0
  if (nameBytes > limits.name) enforce(simulation, 'longName', { bytes: nameBytes, choices: limits.name })
  const maps = {
    parameters: 'parameters' in request ? request.parameters : {},
    context: 'context' in request ? request.context : {},
    secrets: 'secrets' in request ? request.secrets.reveal() : {},
  }
  for (const [key, map = {}] of Object.entries(maps)) {
    const bytes = Buffer.byteLength(Object.entries(map).flat().join(''))
    if (bytes > limits.map) enforce(simulation, 'largeMap', { key, bytes, choices: limits.map })
  }
  const { test, description } = limits.secretKey
  if (!Object.keys(maps.secrets).every(test)) enforce(simulation, 'badSecretKey', { choices: description })
}

export function checkSecrets(simulation: Simulation, rpc: Rpc, secrets: Secrets): void {
  const sent = secrets.reveal()
  const demands = simulation.profile.secrets
  const { alternative } = demands ?? {}
  const code =
    alternative && sent[alternative.key] && !alternative.exceptFor.includes(rpc) ? undefined : demands?.calls[rpc]
  for (const [key, text] of Object.entries(demands?.required ?? {})) {
    if (!demands || !code || sent[key]) continue
    throw errorOf(simulation, 'missingSecret', [code, secrets.keys().length > 0 ? text : demands.none], { key, rpc })
  }
  for (const [key, value] of Object.entries(simulation.options.requiredSecrets?.reveal() ?? {})) {
    if (sent[key] === value) continue
    const carried = secrets.keys().length > 0 ? `the keys ${secrets.keys().join(', ')}` : 'no secrets'
    const hint = `The plugin requires the right value for the secret "${key}", and ${rpc} carried ${carried}.`
    throw new CsiError('PERMISSION_DENIED', `missing or wrong secret ${key}`, hint)
  }
}

export function checkContexts(simulation: Simulation, context: StringMap, publishContext: StringMap): void {
  const { needed = {}, neededFromPublish = {}, neededWith, known, values } = simulation.profile.contexts ?? {}
  for (const [key, text] of Object.entries(neededFromPublish)) {
    if (!publishContext[key]) throw errorOf(simulation, 'notAttached', ['INVALID_ARGUMENT', text], { key })
  }
  const valueOf = reader(simulation, context)
  for (const [key, text] of Object.entries(needed)) {
    if (!valueOf(key)) throw errorOf(simulation, 'missingContext', ['INVALID_ARGUMENT', text], { key })
  }
  for (const [key, error] of Object.entries(neededWith && isSet(valueOf, neededWith.setting) ? neededWith.keys : {})) {
    if (!valueOf(key)) throw errorOf(simulation, 'missingContext', error, { key })
  }
  checkValues(simulation, 'badContext', context, values)
  const [key] = Object.keys(context)
    .filter((given) => known?.every((choice) => choice.toLowerCase() !== given.toLowerCase()))
    .sort()
  if (key !== undefined) enforce(simulation, 'unknownContext', { key, choices: known?.join(', ') })
}
