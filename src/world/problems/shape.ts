import { described, list, nullable, object, oneOf, optional, string, type Of } from '../../lang/shape/shape.ts'

export const problemShape = object(
  {
    kind: oneOf([
      'blocked job',
      'stuck claim',
      'waiting allocation',
      'failed allocation',
      'stalled deployment',
      'missing variable',
      'leak',
    ]),
    id: described(string, 'Tells it from the others of its kind, for as long as it lasts'),
    name: described(string, 'Of the job, allocation, volume or disk'),
    namespace: nullable(string),
    reason: string,
    remedy: string,
    job: optional(string, 'The ID of the job that has the problem'),
    group: optional(string, "The job's group"),
    task: optional(string, "The group's task"),
    volume: optional(string, "A CSI volume's ID, or a host volume's name. It need not exist"),
    plugin: optional(string, "A CSI plugin's ID"),
    node: optional(string, "A node's name"),
    field: optional(string, 'What to look at in the job file, such as `datacenters`, `constraint` or `canary`'),
    heldUp: optional(list(object({ job: string, namespace: string })), 'The other jobs that wait because of it'),
  },
  'Problem',
)

export const problemsShape = described(list(problemShape), 'One for each cause')

export type Problem = Of<typeof problemShape>
