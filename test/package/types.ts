// Compiled against the installed package, as an ES module and as CommonJS. It is never run.
import { startMock, type Fault, type MockOptions, type Scenario } from 'nomad-csi-mock'

export async function mistakesAreErrors(): Promise<void> {
  // @ts-expect-error An unknown key.
  const nomad = await startMock({ scenario: { volumez: [] } })
  // @ts-expect-error An unknown key within.
  await startMock({ scenario: { volumes: [{ id: 'db', capacity: '5G' }] } })
  // @ts-expect-error An unknown value.
  await startMock({ scenario: { claims: [{ volume: 'db', mode: 'rw' }] } satisfies Scenario })
  // @ts-expect-error A call has no status.
  await nomad.faults.add({ rpc: 'CreateVolume', status: 500 })
  // @ts-expect-error An unknown call.
  await nomad.faults.add({ rpc: 'MakeVolume' })
}

export async function looseProgramsCompile(plain: object, record: Record<string, unknown>, fault: Fault) {
  const inferred = { claims: [{ volume: 'db', mode: 'write' }], faults: [{ rpc: 'CreateVolume' }, { path: '/v1/*' }] }
  const frozen = { volumes: [{ id: 'db' }, 'web.hcl'] } as const
  const options: MockOptions[] = [
    { scenario: plain },
    { scenario: record },
    { scenario: inferred },
    { scenario: frozen },
    { scenario: JSON.parse('{}') },
    { scenario: new URL('file:///world.yaml') },
  ]
  const nomad = await startMock(options[0])
  await nomad.faults.add(fault)
  return fault.rpc ? fault.rpc.length : fault.path.length
}
