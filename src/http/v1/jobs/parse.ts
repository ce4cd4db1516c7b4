import { emptyJobFile, unreadableJobFile } from '../../../domain/refusals/job-files.ts'
import { Diagnostic } from '../../../lang/hcl2/diagnostic.ts'
import { anything, bool, described, record, string, struct } from '../../../lang/shape/shape.ts'
import { inNamespace } from '../../needs.ts'
import { PUT_OR_POST, route, type Route } from '../../route.ts'

// Nomad's errors give this name to the variables too.
const FILE_NAME = 'input.hcl'

const EXAMPLE = `variable "image" {}

job "db" {
  group "db" {
    task "server" {
      driver = "docker"
      config {
        image = var.image
      }
    }
  }
}
`

export const parseRoute: Route = route({
  method: PUT_OR_POST,
  url: '/v1/jobs/parse',
  name: 'parseJob',
  summary: 'Turn a job file into JSON',
  description: 'The job is neither validated nor stored. Functions that would read a file are refused.',
  needs: inNamespace('parse-job', 'submit-job'),
  body: struct('api.JobsParseRequest', {
    Canonicalize: described(bool, 'Fills in the defaults', true),
    JobHCL: described(string, 'The job file, in HCL 2 or its JSON form', EXAMPLE),
    Variables: described(string, 'The text of a variable file, in HCL or JSON', 'image = "postgres:17"'),
  }),
  reply: described(record(anything), 'What a registration takes as `Job`. A field that is not set is null'),
  refusals: () => [emptyJobFile()],
  quotesBody: true,
  anyRegion: true,
  ownsOperation: true,
  async handle({ body: { Canonicalize, JobHCL, Variables }, cluster }) {
    if (JobHCL === '') throw emptyJobFile()
    const { readJobFile } = await import('../../../domain/jobs/file/read.ts')
    const variables = { name: FILE_NAME, text: Variables }
    try {
      const options = { variables, canonical: Canonicalize, uuid: () => cluster.ids.uuid() }
      return { body: readJobFile({ name: FILE_NAME, text: JobHCL }, options).job }
    } catch (error) {
      throw error instanceof Diagnostic ? unreadableJobFile(error, Variables) : error
    }
  },
})
