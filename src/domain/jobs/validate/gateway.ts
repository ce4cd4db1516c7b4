// A Connect gateway. Nomad tells only its first mistake.
import { goQuote } from '../../../lang/go-text.ts'
import type { Gateway, LinkedService, Listener } from '../blocks/connect.ts'
import { broken, type Problems } from './problem.ts'

const PROTOCOLS = ['tcp', 'http', 'http2', 'grpc']

export function* gatewayProblems({ Proxy, Ingress, Terminating, Mesh }: Gateway): Problems {
  if (!['', 'STRICT_DNS', 'LOGICAL_DNS'].includes(Proxy?.EnvoyDNSDiscoveryType ?? '')) {
    yield 'Consul Gateway Proxy Envoy DNS Discovery type must be STRICT_DNS or LOGICAL_DNS'
  }
  for (const { Address, Port } of Object.values(Proxy?.EnvoyGatewayBindAddresses ?? {})) {
    if (Address === '') yield 'Consul Gateway Bind Address must be set'
    // Nomad fills in a port of -1 once it has chosen one.
    if (Port <= 0 && Port !== -1) yield 'Consul Gateway Bind Address must set valid Port'
  }
  if (Ingress && !Ingress.Listeners) yield 'Consul Ingress Gateway requires at least one listener'
  for (const listener of Ingress?.Listeners ?? []) yield* listenerProblems(listener)
  if (Terminating && !Terminating.Services) yield 'Consul Terminating Gateway requires at least one service'
  for (const service of Terminating?.Services ?? []) yield* linkedServiceProblems(service)
  if ([Ingress, Terminating, Mesh].filter(Boolean).length !== 1) yield 'One Consul Gateway Configuration must be set'
}

function* listenerProblems({ Port, Protocol, Services }: Listener): Problems {
  yield* broken([
    [Port <= 0, 'Consul Ingress Listener requires valid Port'],
    [
      !PROTOCOLS.includes(Protocol),
      `Consul Ingress Listener requires protocol of ${PROTOCOLS.join(', ')}, got ${goQuote(Protocol)}`,
    ],
    [!Services, 'Consul Ingress Listener requires one or more services'],
  ])
  for (const { Name, Hosts } of Services ?? []) {
    yield* broken([
      [Name === '', 'Consul Ingress Service requires a name'],
      [Protocol === 'tcp' && Name === '*', `Consul Ingress Service doesn't support wildcard name for "tcp" protocol`],
      [
        Protocol === 'tcp' && Hosts,
        `Consul Ingress Service doesn't support associating hosts to a service for the "tcp" protocol`,
      ],
      [Name === '*' && Hosts, 'Consul Ingress Service with a wildcard "*" service name can not also specify hosts'],
    ])
  }
}

function linkedServiceProblems({ Name, CAFile, CertFile, KeyFile, SNI }: LinkedService): Problems {
  return broken([
    [Name === '', 'Consul Linked Service requires Name'],
    [(CertFile || KeyFile) && !CAFile, 'Consul Linked Service TLS requires CAFile'],
    [!CertFile !== !KeyFile, 'Consul Linked Service TLS Cert and Key must both be set'],
    [SNI && !CAFile, 'Consul Linked Service TLS SNI requires CAFile'],
  ])
}
