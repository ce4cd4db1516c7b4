import { deleteRegistration } from '../../cluster/services/registrations.ts'
import { may } from '../../domain/acl/caller.ts'
import { noAllocationToStop } from '../../domain/refusals/allocations.ts'
import { invalidMethod } from '../../domain/refusals/http.ts'
import { jobNotFound } from '../../domain/refusals/jobs.ts'
import * as refusals from '../../domain/refusals/services.ts'
import { choose, type ServiceRegistration } from '../../domain/services/registration.ts'
import { uuidOf } from '../../domain/uuids.ts'
import { described, list, string } from '../../lang/shape/shape.ts'
import {
  registrationReply,
  registrationShape,
  serviceListReply,
  serviceListShape,
} from '../../wire/services/registration.ts'
import { depending, inNamespace, toShowAnything } from '../needs.ts'
import { generated } from '../openapi/examples.ts'
import { indexHeader, withIndexOf } from '../reply/meta.ts'
import { page, PAGING_QUERY } from '../request/paging.ts'
import { route, type Answer, type Headers, type RequestContext, type Resource } from '../route.ts'

const readJob = inNamespace('read-job')
const name = described(string, "The service's name", 'web')
const { per_page, next_token, filter } = PAGING_QUERY

/** On Nomad, which other registrations wake a read depends on their random IDs. Here all do. */
const reading = {
  method: 'GET',
  needs: readJob,
  reply: list(registrationShape),
  watch: { kind: 'service', missingHasNoIndex: true },
  yieldsToStubs: true,
} as const

function answerWith(call: RequestContext, registrations: ServiceRegistration[], headers?: Headers): Answer {
  return withIndexOf('service', call, { headers, body: registrations.map(registrationReply) })
}

function chosen(registrations: ServiceRegistration[], choice: string | null): ServiceRegistration[] {
  if (!choice) return registrations
  const [, count, key] = /^\+?(\d+)\|(.+)$/s.exec(choice) ?? []
  if (key === undefined) throw refusals.badChoice()
  return choose(registrations, Number(count), key)
}

export const services: Resource = {
  name: 'Services',
  description: 'The registrations of services with the provider `nomad`. They follow their allocations and ports.',
  routes: [
    route({
      ...reading,
      url: '/v1/services',
      name: 'listServices',
      summary: 'List the names and tags of services',
      needs: depending(`${readJob.words}; with \`namespace=*\`, only to show anything`, ({ namespace }) =>
        namespace === '*' ? toShowAnything(readJob) : readJob,
      ),
      reply: serviceListShape,
      handle(call) {
        const all = call.cluster.store.services.inNamespace(call.namespace)
        const body = serviceListReply(all.filter(({ namespace }) => may(call.caller, namespace, 'read-job')))
        return withIndexOf('service', call, { body })
      },
    }),
    route({
      ...reading,
      url: '/v1/service/:name',
      params: { name },
      name: 'readService',
      summary: "List a service's registrations",
      query: { per_page, next_token, filter, choose: '`N|KEY` gives N of them, and the same ones for the same key' },
      refusals: () => [refusals.badChoice()],
      beforeAuth({ param }) {
        if (!param('name')) throw refusals.missingServiceName()
      },
      handle(call) {
        const { body, headers } = page<ServiceRegistration, ServiceRegistration>(call, {
          order: 'namespace',
          ignoresReverse: true,
          rows: (range) => call.cluster.store.services.named(call.namespace, call.param('name'), range),
          position: (registration) => registration,
          stored: { shape: registrationShape, of: registrationReply },
          stub: (registration) => registration,
        })
        return answerWith(call, chosen(body, call.query.get('choose')), headers)
      },
    }),
    route({
      method: 'DELETE',
      url: '/v1/service/:name/:id',
      params: { name, id: generated("registration's ID", '/v1/service/web') },
      name: 'deleteServiceRegistration',
      summary: 'Delete a registration',
      description: 'Its node registers it again when its allocation next changes.',
      needs: inNamespace('delete-service-registration', 'submit-job'),
      refusals: () => [refusals.registrationNotFound()],
      yieldsToStubs: true,
      beforeAuth({ param }) {
        if (!param('id')) throw refusals.missingServiceId()
      },
      handle: ({ cluster, namespace, param }) => ({
        headers: indexHeader(deleteRegistration(cluster, namespace, param('id'))),
      }),
    }),
    route({
      ...reading,
      url: '/v1/job/:id/services',
      name: 'listJobServices',
      summary: "List a job's registrations",
      refusals: () => [jobNotFound('default', 'db')],
      handle(call) {
        const {
          cluster: { store },
          namespace,
          param,
        } = call
        if (!store.jobs.get(namespace, param('id'))) throw jobNotFound(namespace, param('id'))
        return answerWith(call, store.services.ofJob(namespace, param('id')))
      },
    }),
    route({
      ...reading,
      url: '/v1/allocation/:id/services',
      name: 'listAllocationServices',
      summary: "List an allocation's registrations",
      description: "Unlike the allocation itself, they are found only in the request's namespace.",
      refusals: () => [noAllocationToStop()],
      handle(call) {
        const {
          cluster: { store },
          namespace,
          param,
        } = call
        const allocation = store.allocations.get(uuidOf('alloc', param('id')))
        if (allocation?.namespace !== namespace) throw noAllocationToStop()
        return answerWith(call, store.services.ofAllocation(allocation.id))
      },
    }),
  ],
  unmatched: {
    '/v1/service/'(_method, rest) {
      const { length } = rest.split('/')
      return length > 2 ? refusals.invalidServicePath() : invalidMethod([length === 1 ? 'GET' : 'DELETE'])
    },
  },
}
