// Usage: npm run bench [-- nomad suite growth host-volumes features clock waking check explore soak]. Without names it runs all but the soak.
import { cpus } from 'node:os'
import { againstNomad } from './against-nomad.ts'
import { check } from './check.ts'
import { clock } from './clock.ts'
import { exploration } from './explore.ts'
import { features } from './features.ts'
import { growth } from './growth.ts'
import { hostVolumes } from './host-volumes.ts'
import { soak } from './soak.ts'
import { suite } from './suite.ts'
import { waking } from './waking.ts'

const PARTS = new Map<string, () => Promise<void>>(
  Object.entries({
    nomad: againstNomad,
    suite,
    growth,
    'host-volumes': hostVolumes,
    features,
    clock,
    waking,
    check,
    explore: exploration,
    soak,
  }),
)

const names = process.argv.length > 2 ? process.argv.slice(2) : [...PARTS.keys()].filter((name) => name !== 'soak')
const unknown = names.find((name) => !PARTS.has(name))
if (unknown) throw new Error(`no benchmark "${unknown}"; there are ${[...PARTS.keys()].join(', ')}`)

console.log(`${cpus().length} cores of ${cpus()[0].model}, Node ${process.version}`)
for (const name of names) await PARTS.get(name)!()
