// A namespace's `Capabilities` limit the task drivers and network modes of its jobs.
import { scenario } from '../../harness/scenario.ts'

const LIMITS = {
  disabled: { DisabledTaskDrivers: ['exec'], DisabledNetworkModes: ['host'] },
  enabled: { EnabledTaskDrivers: ['docker'], EnabledNetworkModes: ['bridge'] },
  both: { EnabledTaskDrivers: ['docker', 'exec'], DisabledTaskDrivers: ['exec'] },
}

function job(drivers: string[], modes: string[] = []) {
  const Tasks = drivers.map((Driver, position) => ({ Name: `task-${position}`, Driver }))
  return {
    Job: { ID: 'web', TaskGroups: [{ Name: 'app', Count: 0, Networks: modes.map((Mode) => ({ Mode })), Tasks }] },
  }
}

const JOBS = {
  'one driver': job(['exec']),
  'another driver': job(['docker']),
  'several drivers': job(['raw_exec', 'exec', 'exec']),
  'the default network mode': job(['docker'], ['']),
  'several network modes': job(['docker'], ['none', 'host']),
  'a driver and a network mode': job(['exec'], ['host']),
}

export default scenario({}, async (nomad) => {
  for (const [Name, Capabilities] of Object.entries(LIMITS)) {
    await nomad.call('PUT /v1/namespace', { Name, Capabilities })
    for (const [what, body] of Object.entries(JOBS)) {
      await nomad.step(`${Name}: ${what}`, `PUT /v1/jobs?namespace=${Name}`, { body, pick: () => 'registered' })
    }
  }
})
