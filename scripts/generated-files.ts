// The committed files that are made from the source. `npm run generate` writes them; a test fails when one is stale.
import { buildSpec } from '../src/http/openapi/spec.ts'
import { RESOURCES } from '../src/http/resources.ts'
import { jsonSchemaOf } from '../src/lang/shape/json-schema.ts'
import { scenarioShape } from '../src/world/scenario/shape.ts'
import { libraryTypes } from './library-types.ts'
import { ACL_PAGE, aclPage } from './rights-table.ts'

const json = (value: unknown) => `${JSON.stringify(value, null, 2)}\n`

export async function generatedFiles(): Promise<Record<string, string>> {
  return {
    [ACL_PAGE]: aclPage(RESOURCES),
    'src/sdk/generated-types.ts': libraryTypes(RESOURCES),
    'openapi/openapi.json': json(await buildSpec(RESOURCES)),
    'openapi/scenario.schema.json': json({
      $schema: 'http://json-schema.org/draft-07/schema#',
      title: 'nomad-csi-mock scenario',
      ...jsonSchemaOf(scenarioShape),
    }),
  }
}
