import { goQuote } from '../../../lang/go-text.ts'
import type { Resources } from '../blocks/task.ts'
import { comparesAllocations } from '../distinct.ts'
import { affinityProblems, constraintProblems } from './placement.ts'
import { broken, nested, numbered, type Problems } from './problem.ts'

export function* resourceProblems(resources: Resources): Problems {
  const { CPU, Cores, Devices, MemoryMB, MemoryMaxMB, SecretsMB } = resources
  if (Cores > 0 && CPU > 0) yield "Task can only ask for 'cpu' or 'cores' resource, not both."
  yield* nested(
    '',
    broken([
      [CPU < 1 && Cores === 0, `minimum CPU value is 1; got ${CPU}`],
      [MemoryMB < 10, `minimum MemoryMB value is 10; got ${MemoryMB}`],
    ]),
  )
  for (const [at, device] of (Devices ?? []).entries()) {
    yield* nested(`device ${at + 1} failed validation: `, deviceProblems(device))
  }
  yield* numaProblems(resources)
  yield* broken([
    [
      // A maximum of -1 stands for no limit.
      MemoryMaxMB !== 0 && MemoryMaxMB !== -1 && MemoryMaxMB < MemoryMB,
      `MemoryMaxMB value (${MemoryMaxMB}) should be larger than MemoryMB value (${MemoryMB})`,
    ],
    [SecretsMB > MemoryMB, `SecretsMB value (${SecretsMB}) cannot be larger than MemoryMB value (${MemoryMB})`],
    [SecretsMB < 0, `SecretsMB value (${SecretsMB}) cannot be negative`],
  ])
}

function* deviceProblems({ Name, Constraints, Affinities }: NonNullable<Resources['Devices']>[number]): Problems {
  if (Name === '') yield 'device name must be given as one of the following: type, vendor/type, or vendor/type/name'
  for (const [at, constraint] of (Constraints ?? []).entries()) {
    const prefix = `Constraint ${at + 1} validation failed: `
    if (comparesAllocations(constraint)) yield `${prefix}using unsupported operand ${goQuote(constraint.Operand)}`
    else yield* nested(prefix, constraintProblems(constraint))
  }
  yield* numbered('Affinity', Affinities, affinityProblems)
}

function* numaProblems({ NUMA, Devices }: Resources): Problems {
  if (!NUMA) return
  const requested = new Set(Devices?.map(({ Name }) => Name))
  for (const name of NUMA.Devices ?? []) {
    if (!requested.has(name)) yield `numa device ${goQuote(name)} not requested as task resource`
  }
  if (!['none', 'prefer', 'require'].includes(NUMA.Affinity))
    yield 'numa affinity must be one of none, prefer, or require'
}
