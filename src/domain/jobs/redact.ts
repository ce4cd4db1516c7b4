// A task's CSI_SIM variable may hold the secrets that its plugin requires. They never leave the emulator.
import { InputError } from '../../lang/input-error.ts'
import { encodeJson } from '../../lang/json/encode.ts'
import { parseJson, plainJson, type JsonNode } from '../../lang/json/parse.ts'
import { REDACTED } from '../secrets.ts'
import type { Job, Task, TaskGroup } from './job.ts'

const redacted = new WeakMap<Job, Job>()

/** The job as it may be shown. Each of its allocations shows it, and they share one copy. */
export function redactJob(job: Job): Job {
  const shown = redacted.get(job) ?? withSimulations(job, redactSimulation)
  redacted.set(job, shown)
  return shown
}

export function holdsSecrets(job: Job): boolean {
  const simulations = job.TaskGroups.flatMap(({ Tasks }) => Tasks.flatMap(({ Env }) => Env?.CSI_SIM ?? []))
  return simulations.some((text) => redactSimulation(text) !== text)
}

/** A client that reads a job and submits it again sends the redacted text, and means the secrets that it stands for. */
export function restoreSecrets(job: Job, previous: Job): Job {
  return withSimulations(job, (text, task, group) => {
    const tasks = previous.TaskGroups.find(({ Name }) => Name === group.Name)?.Tasks
    const stored = tasks?.find(({ Name }) => Name === task.Name)?.Env?.CSI_SIM
    return stored !== undefined && redactSimulation(stored) === text ? stored : text
  })
}

function withSimulations(job: Job, change: (text: string, task: Task, group: TaskGroup) => string): Job {
  const TaskGroups = job.TaskGroups.map((group) => {
    const Tasks = group.Tasks.map((task) => {
      const text = task.Env?.CSI_SIM
      return text === undefined ? task : { ...task, Env: { ...task.Env, CSI_SIM: change(text, task, group) } }
    })
    return { ...group, Tasks }
  })
  return { ...job, TaskGroups }
}

/** Text without secrets stays as it is, to the byte. */
export function redactSimulation(text: string): string {
  const options = optionsIn(text)
  // Where the text cannot be read, any part of it might be a secret.
  if (!options) return text && REDACTED
  const isSecret = ([key, value]: [string, JsonNode]): boolean =>
    key.toLowerCase() === 'requiredsecrets' && value !== null && entriesOf(value)?.length !== 0
  if (!options.some(isSecret)) return text
  const entries = options.map(([key, value]): [string, JsonNode] => [
    key,
    isSecret([key, value]) ? masked(value) : value,
  ])
  return encodeJson(plainJson({ entries }))
}

function masked(secrets: JsonNode): JsonNode {
  const entries = entriesOf(secrets)
  return entries ? { entries: entries.map(([key]) => [key, REDACTED]) } : REDACTED
}

function optionsIn(text: string): [string, JsonNode][] | undefined {
  try {
    return entriesOf(parseJson(text, { whole: true }))
  } catch (error) {
    if (error instanceof InputError) return undefined
    throw error
  }
}

function entriesOf(node: JsonNode): [string, JsonNode][] | undefined {
  if (node === null || typeof node !== 'object' || Array.isArray(node)) return undefined
  return 'entries' in node ? node.entries : undefined
}
