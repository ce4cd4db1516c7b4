// The defaults of `Canonicalize` that depend on the job's type, or that one level inherits from another.
import type { Budget } from '../../../lang/budget.ts'
import type { Json } from '../../../lang/shape/shape.ts'
import { setFields } from '../blocks/fields.ts'
import * as policies from '../blocks/policies.ts'
import { isLongRunning, runsOnEveryNode } from '../job.ts'
import { structsIn, type Struct } from './schema.ts'

export function fillInherited(job: Struct, budget: Budget): void {
  const kind = { Type: String(job.Type) }
  const restart = isLongRunning(kind) ? policies.SERVICE_RESTART : policies.BATCH_RESTART
  const reschedule = policies.defaultReschedule(kind.Type)
  job.Update = layered(policies.DEFAULT_UPDATE, [job.Update], isLongRunning(kind))

  function nameServices({ Services }: Struct, owners: Struct[]): void {
    for (const service of structsIn(Services).filter(({ Name }) => !Name)) {
      service.Name = owners.map(({ Name }) => Name).join('-')
      budget.spend(service.Name.length)
    }
  }

  for (const group of structsIn(job.TaskGroups)) {
    group.Update = layered(policies.DEFAULT_UPDATE, [job.Update, group.Update], false)
    group.Migrate = layered(policies.DEFAULT_MIGRATE, [job.Migrate, group.Migrate], kind.Type === 'service')
    group.ReschedulePolicy = layered(reschedule, [job.Reschedule, group.ReschedulePolicy], !runsOnEveryNode(kind))
    group.RestartPolicy = layered(restart, [group.RestartPolicy], true)
    nameServices(group, [job, group])
    for (const task of structsIn(group.Tasks)) {
      task.RestartPolicy = layered(restart, [group.RestartPolicy, task.RestartPolicy], true)
      nameServices(task, [job, group, task])
    }
  }
}

/** The defaults, overridden by each block in turn. With no block at all, only a usual policy is set. */
function layered(defaults: Struct, blocks: (Json | undefined)[], isUsual: boolean): Json {
  const given = blocks.flatMap(structsIn)
  if (given.length === 0 && !isUsual) return null
  return given.reduce((merged, block) => ({ ...merged, ...(setFields(block) as Struct) }), defaults)
}
