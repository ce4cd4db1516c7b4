import { capability, volumeBody } from '../../../support/volumes.ts'
import { scenario } from '../../harness/scenario.ts'
import { OPERATIONS, volumeSteps } from './_requests.ts'

type Size = number | bigint

const sizes = (min: Size, max: Size = 0) => ({ RequestedCapacityMin: min, RequestedCapacityMax: max })
const sizesOf = ({ Capacity, RequestedCapacityMin, RequestedCapacityMax }: any) => [
  Capacity,
  RequestedCapacityMin,
  RequestedCapacityMax,
]

/** Each is asked of a volume that was created with a minimum of 1000 and a maximum of 5000. */
// prettier-ignore
const REQUESTS = [
  [0, 0], [1000, 5000], [1000, 0], [0, 5000], [500, 0], [500, 1000], [500, 999], [0, 999], [1000, 1000], [2000, 0],
  [2000, 2000], [2000, 1999], [2000, 500], [6000, 0], [6000, 9000], [-1, 0], [0, -1], [2000, -1], [-2, -1], [-1, -2],
]
// prettier-ignore
const PRINTED_SIZES = [
  9, 10, 999, 1000, 1049, 1050, 9949, 9950, 10_449, 10_450, 10_500, 11_500, 999_499, 999_999, 1e6, 2 ** 30, 1e9,
  100 * 2 ** 30, 2 ** 40, 1e15, 2 ** 50, 10n ** 18n, 2n ** 63n - 1n,
]

export default scenario({ calls: true }, async (nomad) => {
  const { given, write, read, register, create } = volumeSteps(nomad)
  let count = 0
  for (const operation of OPERATIONS) {
    for (const [min, max] of REQUESTS) {
      const id = `v${++count}`
      await given('create', id, sizes(1000, 5000))
      await nomad.step(
        `${operation}: ${min} to ${max}`,
        `PUT /v1/volume/csi/${id}${operation === 'create' ? '/create' : ''}`,
        {
          body: volumeBody(id, sizes(min, max)),
          pick: ({ Volumes }) => sizesOf(Volumes[0]),
        },
      )
      await nomad.step('its sizes', `GET /v1/volume/csi/${id}`, { pick: sizesOf })
    }

    const outside = `outside-${operation}`
    await given('register', outside, { ExternalID: outside, ...sizes(1000) })
    await write(operation, 'the same minimum, above the capacity', outside, sizes(1000))
    await write(operation, 'the same minimum with a maximum', outside, sizes(1000, 3000))
    await read(outside)

    await given('register', `nameless-${operation}`)
    await write(operation, 'grow without an external ID', `nameless-${operation}`, sizes(1000))

    const odd = `odd-${operation}`
    await given('create', odd, { ...sizes(1000), Secrets: { stored: '1' } })
    await write(operation, 'grow with other secrets', odd, { ...sizes(2000), Secrets: { sent: '2' } })
    await write(operation, 'grow with no secrets', odd, sizes(3000))
    await write(operation, 'grow with an unknown mode', odd, {
      ...sizes(4000),
      RequestedCapabilities: [capability('x')],
    })
    await write(operation, 'grow with another name', odd, { ...sizes(5000), Name: 'other' })
    await read(odd)
  }

  await given('register', 'crossed', sizes(2, 1))
  await register('the same crossed sizes', 'crossed', sizes(2, 1))
  for (const size of PRINTED_SIZES) await register(`a minimum of ${size}`, 'v1', sizes(size, 1))

  await given('create', 'first', { Name: 'shared', ...sizes(1000) })
  await create('a name that the storage has', 'second', { Name: 'shared', ...sizes(500) })
  await create('a name that the storage has, larger', 'third', { Name: 'shared', ...sizes(2000) })
  await nomad.call('DELETE /v1/volume/csi/first/delete')
  await create('grow a volume that the storage has lost', 'second', { Name: 'shared', ...sizes(2000) })
  await nomad.step('delete a volume that the storage has lost', 'DELETE /v1/volume/csi/second/delete')
})
