// What may change while an allocation holds the volume.
import { claimJob } from '../../../support/jobs.ts'
import { capability } from '../../../support/volumes.ts'
import { scenario } from '../../harness/scenario.ts'
import { OPERATIONS, volumeSteps } from './_requests.ts'

const mount = (FSType: string, ...MountFlags: string[]) => ({ MountOptions: { FSType, MountFlags } })
const OTHER = capability('multi-node-multi-writer')

const CASES: Record<string, { first: object; updates: Record<string, Record<string, unknown>> }> = {
  plain: {
    first: {},
    updates: {
      'no change': {},
      'empty mount options': { MountOptions: {} },
      'first mount options': mount('xfs'),
      'one more capability': { RequestedCapabilities: [OTHER, capability()] },
      'another capability': { RequestedCapabilities: [OTHER] },
      'another context and other secrets': { Context: { a: '1' }, Secrets: { b: '2' } },
      'everything at once': { Name: 'other', RequestedCapabilities: [OTHER], Parameters: { a: '1' }, ...mount('xfs') },
    },
  },
  empty: {
    first: { MountOptions: {} },
    updates: { 'no mount options': {}, 'an empty list of flags': mount('') },
  },
  flagged: {
    first: mount('xfs', 'a', 'b'),
    updates: {
      'the same flags': mount('xfs', 'a', 'b'),
      'flags in another order': mount('xfs', 'b', 'a'),
      'a repeated flag': mount('xfs', 'a', 'b', 'b'),
      'fewer flags': mount('xfs', 'a'),
      'the flags of a read': mount('xfs', '[REDACTED]'),
      'another file system': mount('ext4', 'a', 'b'),
      'no mount options': {},
    },
  },
}

export default scenario({ calls: true }, async (nomad) => {
  const { given, write } = volumeSteps(nomad)
  for (const [id, { first }] of Object.entries(CASES)) {
    await given('create', id, { ...first })
    await nomad.call('PUT /v1/jobs', claimJob(id, id))
  }
  await nomad.until('the claims', async () => {
    const allocations: { ClientStatus: string }[] = await nomad.call('GET /v1/allocations')
    return allocations.filter(({ ClientStatus }) => ClientStatus === 'running').length > Object.keys(CASES).length
  })

  for (const [id, { updates }] of Object.entries(CASES)) {
    for (const [title, fields] of Object.entries(updates)) {
      for (const operation of OPERATIONS) await write(operation, `${id}, ${title}`, id, fields)
    }
  }
})
