import { writeFileSync } from 'node:fs'
import { packageFile } from '../src/runtime/package-files.ts'
import { generatedFiles } from './generated-files.ts'

for (const [name, content] of Object.entries(await generatedFiles())) writeFileSync(packageFile(name), content)
