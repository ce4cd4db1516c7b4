// What only Nomad Enterprise takes. The emulator stands for the community edition.
import { goQuote } from '../../../lang/go-text.ts'
import type { Job, Task, TaskGroup } from '../job.ts'
import { broken, type Problems } from './problem.ts'

export function* consulProblems({ TaskGroups }: Job): Problems {
  for (const group of TaskGroups) {
    yield* clusterProblems(group)
    for (const task of group.Tasks) {
      yield* clusterProblems(task)
      const [own, ofGroup] = [task.Consul?.Partition, group.Consul?.Partition]
      if (own && ofGroup && own !== ofGroup) {
        yield `task.consul.partition ${goQuote(own)} must match group.consul.partition ${goQuote(ofGroup)} if both are set`
      }
    }
  }
}

function* clusterProblems({ Consul, Services }: Task | TaskGroup): Problems {
  const users = [...(Consul ? [Consul] : []), ...(Services ?? []).filter(({ Provider }) => Provider === 'consul')]
  if (users.some(({ Cluster }) => Cluster !== 'default')) yield 'non-default Consul cluster requires Nomad Enterprise'
}

export function licenceProblems({ TaskGroups }: Job): Problems {
  const tasks = TaskGroups.flatMap(({ Tasks }) => Tasks)
  return broken([
    [
      tasks.some(({ Resources: { NUMA } }) => NUMA && NUMA.Affinity !== 'none'),
      'numa scheduling requires Nomad Enterprise',
    ],
    [tasks.some(({ Schedule }) => Schedule?.Cron), 'task schedules requires Nomad Enterprise'],
  ])
}
