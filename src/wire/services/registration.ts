import type { ServiceRegistration } from '../../domain/services/registration.ts'
import { groupBy } from '../../lang/collections.ts'
import { counter, int, list, string, struct, type Of } from '../../lang/shape/shape.ts'

export const registrationShape = struct('structs.ServiceRegistration', {
  Address: string,
  AllocID: string,
  CreateIndex: counter,
  Datacenter: string,
  ID: string,
  JobID: string,
  ModifyIndex: counter,
  Namespace: string,
  NodeID: string,
  Port: int,
  ServiceName: string,
  Tags: list(string),
})

export function registrationReply(registration: ServiceRegistration): Of<typeof registrationShape> {
  return {
    Address: registration.address,
    AllocID: registration.allocationId,
    CreateIndex: registration.createIndex,
    Datacenter: registration.datacenter,
    ID: registration.id,
    JobID: registration.jobId,
    ModifyIndex: registration.modifyIndex,
    Namespace: registration.namespace,
    NodeID: registration.nodeId,
    Port: registration.port,
    ServiceName: registration.name,
    Tags: registration.tags,
  }
}

export const serviceListShape = list(
  struct('structs.ServiceRegistrationListStub', {
    Namespace: string,
    Services: list(struct('structs.ServiceRegistrationStub', { ServiceName: string, Tags: list(string) })),
  }),
)

/** Each name once in its namespace, with the tags of all its registrations. */
export function serviceListReply(registrations: readonly ServiceRegistration[]): Of<typeof serviceListShape> {
  return [...groupBy(registrations, ({ namespace }) => namespace)].map(([Namespace, inNamespace]) => ({
    Namespace,
    Services: [...groupBy(inNamespace, ({ name }) => name)].map(([ServiceName, named]) => ({
      ServiceName,
      Tags: [...new Set(named.flatMap(({ tags }) => tags))],
    })),
  }))
}
