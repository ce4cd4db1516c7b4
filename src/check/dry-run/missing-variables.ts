// The variables that a job's templates read and no file declares. A repository rarely holds its secrets, so unless the
// cluster is given, only a path that cannot exist, or is a typo for an unread one, is a problem.
import { missingVariables } from '../../cluster/variables/missing.ts'
import { isParameterized } from '../../domain/jobs/children.ts'
import { missingInTemplate } from '../../domain/refusals/variables.ts'
import { pathFault } from '../../domain/variables/checks.ts'
import { templateReadsOf } from '../../domain/variables/templates.ts'
import type { VariableName } from '../../domain/variables/variable.ts'
import { lazily } from '../../lang/lazily.ts'
import type { Store } from '../../store/store.ts'
import { asGlob } from '../files/placeholders.ts'
import type { DeclaredJob, Repository } from '../files/repository.ts'
import { placeInJob, stepsTo } from '../files/source.ts'
import { intendedName } from '../typos.ts'
import type { Verdict } from '../verdict.ts'

const keyOf = ({ path, namespace }: VariableName): string => `${path}@${namespace}`

export function variableReporter(
  { jobs, variables }: Repository,
  verdict: Verdict,
  isClusterGiven: boolean,
): (store: Store, declared: DeclaredJob) => void {
  const declared = new Set(variables.map(keyOf))
  const unread = lazily(() => {
    const read = new Set(jobs.flatMap(({ job }) => templateReadsOf(job)).map(keyOf))
    return variables.filter((each) => !read.has(keyOf(each)))
  })
  return (store, { job, source }) => {
    for (const read of missingVariables(store, job)) {
      const { namespace, path, group, task } = read
      if (declared.has(keyOf(read)) || asGlob(path) !== path) continue
      const guess = unread().find((each) => each.namespace === namespace && isTypoFor(path, each.path))?.path
      const fault = pathFault(path)
      if (!fault && !guess && (!isClusterGiven || isParameterized(job))) {
        verdict.assume('The variables exist', path)
        continue
      }
      const { reason, remedy } = missingInTemplate(read, fault)
      const template = placeInJob(source, stepsTo(read), 'template')
      const below = source.text.split('\n').findIndex((text, at) => at >= template.line - 1 && text.includes(path))
      verdict.problem({
        kind: 'missing variable',
        id: `variable ${namespace} ${path}`,
        file: source.file,
        line: below < 0 ? template.line : below + 1,
        reason,
        remedy: guess ? `Did you mean "${guess}"? Otherwise add a spec for it.` : remedy,
        job: job.ID,
        namespace: job.Namespace,
        group,
        task,
      })
    }
  }
}

/** Paths share most of their letters, so only the one part that differs is compared. */
function isTypoFor(path: string, other: string): boolean {
  const [parts, otherParts] = [path.split('/'), other.split('/')]
  const [at = 0, second] = [...parts.keys()].filter((each) => parts[each] !== otherParts[each])
  return (
    parts.length === otherParts.length &&
    second === undefined &&
    !!intendedName(parts[at] ?? '', [otherParts[at] ?? ''])
  )
}
