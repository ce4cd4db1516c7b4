// A service's checks. Nomad tells only the first mistake of each.
import { formatDuration as shown } from '../../../lang/duration.ts'
import { goQuote } from '../../../lang/go-text.ts'
import { SECOND } from '../blocks/fields.ts'
import type { Check, Service } from '../blocks/service.ts'
import { advised, broken, first, nested, prefixed, type Problems, type Rules } from './problem.ts'

export const ADDRESS_MODES = ['host', 'driver', 'alloc', 'alloc_ipv6']
export const UPDATE_RULES = ['require_healthy', 'ignore_warnings', 'ignore']
const METHODS = ['', 'GET', 'HEAD', 'POST', 'PUT', 'PATCH', 'DELETE', 'CONNECT', 'OPTIONS', 'TRACE']

export function needsPort({ Type }: Check): boolean {
  return ['grpc', 'tcp', 'http'].includes(Type)
}

export function checkProblems(check: Check, service: Service): Problems {
  const prefix = `Check ${check.Name} invalid: `
  if (needsPort(check) && !check.PortLabel && !service.PortLabel) {
    return [`${prefix}check requires a port but neither check nor service ${goQuote(service.Name)} have a port`]
  }
  if (service.Provider === 'nomad') return first(commonProblems(check, ['tcp', 'http']), broken(nomadRules(check)))
  const isMeshed = service.Connect?.SidecarService && check.Type === 'tcp'
  const meshRules: Rules = [[isMeshed, 'tcp checks are not valid for Connect enabled services']]
  const types = ['grpc', 'tcp', 'http', 'script']
  return prefixed(prefix, first(broken(meshRules), commonProblems(check, types), broken(consulRules(check))))
}

function* commonProblems(check: Check, types: string[]): Problems {
  const { Path, Command, Interval, Timeout, InitialStatus, AddressMode, OnUpdate, CheckRestart } = check
  const type = check.Type.toLowerCase()
  yield* broken([
    [!types.includes(type), `invalid check type (${goQuote(type)}), must be one of ${types.join(', ')}`],
    [type === 'http' && Path === '', 'http type must have http path'],
    [type === 'http' && !isUrl(Path), 'http type must have valid http path'],
    [type === 'http' && SCHEME.test(Path), 'http type must have relative http path'],
    [type === 'script' && Command === '', 'script type must have a valid script path'],
    [Interval === 0, missing('interval', 'Interval')],
    [Interval < SECOND, `interval (${shown(Interval)}) cannot be lower than 1s`],
    [Timeout === 0, missing('timeout', 'Timeout')],
    [Timeout < SECOND, `timeout (${shown(Timeout)}) is lower than required minimum timeout 1s`],
    [
      !['', 'passing', 'warning', 'critical'].includes(InitialStatus),
      `invalid initial check state (${InitialStatus}), must be one of "passing", "warning", "critical" or empty`,
    ],
    [AddressMode === 'auto', 'invalid address_mode "auto" - auto only valid for services'],
    [AddressMode && !ADDRESS_MODES.includes(AddressMode), `invalid address_mode ${goQuote(AddressMode)}`],
    [
      !UPDATE_RULES.includes(OnUpdate),
      `on_update must be "require_healthy", "ignore_warnings", or "ignore"; got ${goQuote(OnUpdate)}`,
    ],
  ])
  if (!CheckRestart) return
  const { Limit, Grace, IgnoreWarnings } = CheckRestart
  yield* broken([
    [OnUpdate === 'ignore', 'on_update value "ignore" is not compatible with check_restart'],
    [
      OnUpdate === 'ignore_warnings' && !IgnoreWarnings,
      'on_update value "ignore_warnings" not supported with check_restart ignore_warnings value "false"',
    ],
  ])
  const negatives = broken([
    [Limit < 0, `limit must be greater than or equal to 0 but found ${Limit}`],
    [Grace && Grace < 0, `grace period must be greater than or equal to 0 but found ${Grace}`],
  ])
  yield* nested('', negatives)
}

function missing(argument: string, field: string) {
  const text = `missing required value ${argument}. ${field} cannot be less than 1s`
  return advised(text, `A check's \`${argument}\` has no default: set it, such as to "10s".`)
}

function streaksOf(check: Check): [name: string, count: number][] {
  return [
    ['success_before_passing', check.SuccessBeforePassing],
    ['failures_before_critical', check.FailuresBeforeCritical],
    ['failures_before_warning', check.FailuresBeforeWarning],
  ]
}

function consulRules(check: Check): Rules {
  const { Expose, Type } = check
  return [
    [Expose && !/^(grpc|http)$/i.test(Type), 'expose may only be set on HTTP or gRPC checks'],
    ...streaksOf(check).map(([name, count]): Rules[number] => [
      count > 0 && !needsPort(check),
      `${name} not supported for check of type ${goQuote(Type)}`,
    ]),
  ]
}

function nomadRules(check: Check): Rules {
  const { Expose, OnUpdate, CheckRestart, AddressMode, Type, Method, TLSServerName } = check
  const onlyConsul = (name: string): string => `${name} may only be set for Consul service checks`
  return [
    [Expose, onlyConsul('expose')],
    [OnUpdate === 'ignore_warnings', 'on_update may only be set to ignore_warnings for Consul service checks'],
    [CheckRestart?.IgnoreWarnings, 'ignore_warnings on check_restart only supported for Consul service checks'],
    [AddressMode === 'driver', onlyConsul('address_mode = driver')],
    [
      Type === 'http' && !METHODS.includes(Method.toUpperCase()),
      `method type ${goQuote(Method)} not supported in Nomad http check`,
    ],
    ...streaksOf(check).map(([name, count]): Rules[number] => [count > 0, onlyConsul(name)]),
    [TLSServerName, onlyConsul('tls_server_name')],
  ]
}

const SCHEME = /^[a-z][a-z\d+.-]*:/i

/** What Go takes for a URL, which may be relative. It does not look into the query. */
function isUrl(text: string): boolean {
  const withoutQuery = text.replace(/^([^#?]*)\?[^#]*/, '$1')
  const rest = withoutQuery.replace(SCHEME, '')
  const faults = [
    /^[^#]*[^ -~\u0080-\uffff]/.test(text),
    /%(?![\da-f]{2})/i.test(withoutQuery),
    rest === withoutQuery && /^[^/#]*:/.test(rest),
    /^\/\/[^/#]*([ {}\\^`|]|:\d*[^\d/#:\]][^/#:@\]]*($|[/#]))/.test(rest.slice(0, 1000)),
  ]
  return !faults.includes(true)
}
