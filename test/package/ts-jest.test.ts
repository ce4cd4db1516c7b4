import { expect, jest, test } from '@jest/globals'
import { MockError, startMock } from 'nomad-csi-mock'

test('await using closes the emulator', async () => {
  jest.useFakeTimers()
  let health: () => Promise<unknown>
  {
    await using nomad = await startMock()
    health = nomad.health
    await expect(nomad.faults.remove('none')).rejects.toBeInstanceOf(MockError)
  }
  await expect(health()).rejects.toMatchObject({ code: 'ECONNREFUSED' })
})
