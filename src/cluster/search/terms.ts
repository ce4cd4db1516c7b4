import type { Job, Task, TaskGroup } from '../../domain/jobs/job.ts'

/** A text that a fuzzy search can find. */
export interface Term {
  text: string
  /** The IDs and names that lead to it. */
  scope?: string[]
  /** The key that the reply lists it under, where that is not its context. */
  heading?: string
}

/** The one setting of each driver that Nomad searches. */
const SEARCHED_SETTINGS = new Map([
  ['docker', { setting: 'image', heading: 'images' }],
  ['exec', { setting: 'command', heading: 'commands' }],
  ['raw_exec', { setting: 'command', heading: 'commands' }],
  ['java', { setting: 'class', heading: 'classes' }],
])

export function termsOfJob({ Namespace, ID, Name, TaskGroups }: Job): Term[] {
  const scope = [Namespace, ID]
  return [{ text: Name, scope }, ...TaskGroups.flatMap((group) => termsOfGroup(group, scope))]
}

function termsOfGroup(group: TaskGroup, scope: string[]): Term[] {
  const inner = [...scope, group.Name]
  return [
    { text: group.Name, scope, heading: 'groups' },
    ...termsOfServices(group, inner),
    ...group.Tasks.flatMap((task) => termsOfTask(task, inner)),
  ]
}

function termsOfTask(task: Task, scope: string[]): Term[] {
  const inner = [...scope, task.Name]
  const searched = SEARCHED_SETTINGS.get(task.Driver)
  const text = searched && task.Config?.[searched.setting]
  return [
    { text: task.Name, scope, heading: 'tasks' },
    ...termsOfServices(task, inner),
    ...(typeof text === 'string' ? [{ text, scope: inner, heading: searched?.heading }] : []),
  ]
}

function termsOfServices({ Services }: TaskGroup | Task, scope: string[]): Term[] {
  return (Services ?? []).map(({ Name }) => ({ text: Name, scope, heading: 'services' }))
}
