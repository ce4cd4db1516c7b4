import type { MethodDefinition, ServiceDefinition } from '@grpc/grpc-js'
import { loadSync } from '@grpc/proto-loader'
import type { FingerprintRpc, Rpc } from '../../domain/plugins/grpc.ts'
import { packageFile } from '../../runtime/package-files.ts'

const definitions = loadSync(packageFile('proto/csi.proto'), { keepCase: true, longs: String, enums: String })

/** The calls of all three services, by name. Each has its service in its path. */
export const METHODS = Object.fromEntries(
  ['Identity', 'Controller', 'Node'].flatMap((name) =>
    Object.entries(definitions[`csi.v1.${name}`] as ServiceDefinition),
  ),
) as Record<Rpc | FingerprintRpc, MethodDefinition<unknown, unknown>>
