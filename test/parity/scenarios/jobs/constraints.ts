import { scenario } from '../../harness/scenario.ts'
import { constraint, register, sleepingJob, type Parts } from './_jobs.ts'

const CONSTRAINTS: [string, string, string?][] = [
  ['${node.unique.name}', '=', 'x'],
  ['${node.unique.name}', '==', 'node-1'],
  ['${node.pool}', 'is', 'default'],
  ['${node.datacenter}', 'not', 'dc1'],
  ['${node.class}', 'is_set'],
  ['${node.class}', 'is_not_set'],
  ['${meta.x}', 'is_set'],
  ['${meta.constructor}', 'is_not_set'],
  ['${meta.connect.log_level}', '=', 'info'],
  ['${meta.x}', '!=', 'a'],
  ['${meta.x}', '!=', '${meta.y}'],
  ['${meta.x}', '=', '${meta.y}'],
  ['${meta.x}', '<', 'a'],
  ['x${node.class}', '=', 'x'],
  ['2', '<', '10.5'],
  ['2', '<', '10a'],
  ['a', '>=', 'a'],
  ['${attr.kernel.name}', 'regexp', '(?i)NUX$'],
  ['${attr.kernel.name}', 'regexp', '^nux'],
  ['${attr.nomad.version}', 'version', '~> 1.9'],
  ['${attr.nomad.version}', 'version', '~> 1.9.0'],
  ['${attr.nomad.version}', 'version', '> 1, < 2'],
  ['${attr.nomad.version}', 'version', '!= 1.11.3'],
  ['1.3.0-beta1', 'version', '>= 0.6.1'],
  ['1.3.0-beta1', 'version', '>= 1.3.0-a'],
  ['1.3.0-beta1', 'semver', '>= 0.6.1'],
  ['1.3.0-beta1', 'semver', '>= 1.3.0'],
  ['v1.3', 'semver', '1.3.0'],
  ['abc', 'version', '>= 1'],
  ['a, b,c', 'set_contains', 'b , a'],
  ['a,b', 'set_contains_all', 'a,c'],
  ['a,b', 'set_contains_any', 'a,c'],
  ['a,b', 'set_contains_any', 'd'],
]

const never = (level: string) => ({ Constraints: [constraint(level, '=', 'x')] })

const CASES: Parts[] = [
  ...CONSTRAINTS.map((parts) => ({ job: { Constraints: [constraint(...parts)] } })),
  ...['*c*', 'd?1', 'dc'].map((glob) => ({ job: { Datacenters: ['other', glob] } })),
  { job: never('job'), group: never('group'), task: { Driver: 'none' } },
  { group: never('group'), task: { Driver: 'none' } },
  { group: never('group'), task: never('task') },
  { task: never('task') },
  { group: { Volumes: { v: { Type: 'host', Source: 'x' } } } },
]

export default scenario({}, async (nomad) => {
  for (const [at, parts] of CASES.entries()) {
    const { EvalID } = await register(nomad, sleepingJob(`j${at}`, parts))
    const failure = (await nomad.call(`GET /v1/evaluation/${EvalID}`)).FailedTGAllocs?.g
    nomad.note(JSON.stringify(parts), failure ? [failure.NodesEvaluated, failure.ConstraintFiltered] : 'placed')
    await nomad.call(`DELETE /v1/job/j${at}?purge=true`)
  }
})
