// Small tools for `explore`, each with one planted bug that `isSound` mends.
import { randomBytes } from 'node:crypto'
import { createInterface } from 'node:readline'
import type { ExploreOptions, FindingKind, TrialEnv } from '../../src/index.ts'
import { packageFile } from '../../src/runtime/package-files.ts'
import { call, open, send } from './http.ts'
import { claimJob } from './jobs.ts'
import { volumeBody } from './volumes.ts'

export function client({ NOMAD_ADDR: address, NOMAD_TOKEN: token }: TrialEnv) {
  const server = { address, token }
  const ask = (line: string, body?: unknown) => call(server, line, body)
  const isClaimed = async (id: string) => Object.keys((await ask(`GET /v1/volume/csi/${id}`)).WriteAllocs).length > 0
  return {
    ask,
    send: (line: string) => send(server, line),
    open: (line: string) => open(server, line),
    create: (id: string, fields = {}) => ask(`PUT /v1/volume/csi/${id}/create`, volumeBody(id, fields)),
    volumeIds: async (): Promise<string[]> => (await ask('GET /v1/volumes?type=csi')).map(({ ID }: any) => ID),
    snapshot: async (Name: string, SourceVolumeID = 'db'): Promise<string> =>
      (await ask('PUT /v1/volumes/snapshot', { Snapshots: [{ SourceVolumeID, Name }] })).Snapshots[0].ID,
    isClaimed,
    async free(id: string) {
      await ask('DELETE /v1/job/postgres')
      while (await isClaimed(id));
    },
  }
}

export type Client = ReturnType<typeof client>

interface Pair {
  options: ExploreOptions
  /** The finding that the bug gives, and what its differences say. */
  expected: { id: string; kind: FindingKind; says?: RegExp }
  tool(nomad: Client, isSound: boolean): Promise<unknown>
}

export const ONE_VOLUME = { scenario: { volumes: [{ id: 'db' }] } }
export const DATABASE = {
  scenario: { volumes: [{ id: 'db' }], jobs: [packageFile('examples/migrate/postgres.nomad.hcl')] },
}

const twice = <T>(work: () => Promise<T>) => work().catch(work)
const madeUp = () => randomBytes(6).toString('base64url')
const unless = (isSound: boolean) => (error: unknown) => (isSound ? Promise.reject(error) : undefined)

export const PAIRS: Record<string, Pair> = {
  'restores from a snapshot that was never taken': {
    options: DATABASE,
    expected: {
      id: 'fail:CreateSnapshot:db',
      kind: 'false success',
      says: /data lost: volume "db"[^]*volume "new" was made empty; after a clean run it holds the data of volume "db"/,
    },
    async tool(nomad, isSound) {
      const ids = await nomad.volumeIds()
      if (!ids.includes('new')) {
        await nomad.free('db')
        await nomad.create('new', { SnapshotID: await nomad.snapshot('move').catch(unless(isSound)) })
      }
      await nomad.ask('PUT /v1/jobs', claimJob('postgres', 'new'))
      if (ids.includes('db')) await nomad.ask('DELETE /v1/volume/csi/db/delete')
    },
  },

  'deletes a volume right after stopping its job': {
    options: DATABASE,
    expected: { id: 'lockstep', kind: 'race', says: /extra volume "db"/ },
    async tool(nomad, isSound) {
      if (!(await nomad.volumeIds()).includes('db')) return
      await (isSound ? nomad.free('db') : nomad.ask('DELETE /v1/job/postgres'))
      await nomad.ask('DELETE /v1/volume/csi/db/delete')
    },
  },

  'makes its token again when it is run again': {
    options: { acl: true },
    expected: { id: 'lost-reply:createToken:ci', kind: 'wrong end', says: /^there is an extra management token "ci"$/ },
    async tool(nomad, isSound) {
      const tokens = isSound ? await nomad.ask('GET /v1/acl/tokens') : []
      for (const { Name, AccessorID } of tokens)
        if (Name === 'ci') await nomad.ask(`DELETE /v1/acl/token/${AccessorID}`)
      await nomad.ask('PUT /v1/acl/token', { Name: 'ci', Type: 'management' })
    },
  },

  'retries a create under another name': {
    options: { plugins: { sim: 'ebs' } },
    expected: { id: 'timeout:CreateVolume:cache', kind: 'false success', says: /extra disk "cache-\*" that no volume/ },
    async tool(nomad, isSound) {
      const Name = `cache-${Date.now()}-${madeUp()}`
      if ((await nomad.volumeIds()).includes('cache')) return
      await twice(() => nomad.create('cache', { Name: isSound ? Name : `cache-${madeUp()}` }))
    },
  },

  'cannot be run again once its role exists': {
    options: { acl: true },
    expected: { id: 'lost-reply:createRole:ops', kind: 'no recovery' },
    async tool(nomad, isSound) {
      await nomad.ask('PUT /v1/acl/policy/read', { Name: 'read', Rules: 'node { policy = "read" }' })
      if (isSound && (await nomad.ask('GET /v1/acl/roles')).length > 0) return
      await nomad.ask('PUT /v1/acl/role', { Name: 'ops', Policies: [{ Name: 'read' }] })
    },
  },

  'overlooks a failure among parallel requests': {
    options: {},
    expected: { id: 'fail:CreateVolume:a', kind: 'false success', says: /^volume "a" is missing$/ },
    async tool(nomad, isSound) {
      const creates = ['a', 'b', 'c'].map((id) => nomad.create(id))
      await (isSound ? Promise.all(creates) : Promise.allSettled(creates))
    },
  },

  'takes a failed page for the last': {
    options: { scenario: { volumes: [{ id: 'a' }, { id: 'b' }] } },
    expected: { id: 'fail:listVolumes-page:csi', kind: 'false success', says: /^snapshot "of-b" is missing$/ },
    async tool(nomad, isSound) {
      for (let token: unknown = ''; token !== undefined;) {
        const {
          status,
          json = [],
          headers,
        } = await nomad.send(`GET /v1/volumes?type=csi&per_page=1&next_token=${token}`)
        if (status !== 200 && (isSound || !token)) throw new Error('cannot list')
        for (const { ID } of json) await nomad.snapshot(`of-${ID}`, ID)
        token = headers['x-nomad-nexttoken']
      }
    },
  },

  'takes a failed poll for a free volume': {
    options: DATABASE,
    expected: { id: 'fail:readVolume:db', kind: 'false success', says: /snapshot under a writer: volume "db"/ },
    async tool(nomad, isSound) {
      await nomad.ask('DELETE /v1/job/postgres')
      while (await nomad.isClaimed('db').catch(unless(isSound)));
      await nomad.snapshot('cold')
    },
  },

  'stops waiting when its blocking read is cut': {
    options: DATABASE,
    expected: { id: 'cut:readVolume:db', kind: 'false success', says: /snapshot under a writer: volume "db"/ },
    async tool(nomad, isSound) {
      await nomad.ask('DELETE /v1/job/postgres')
      for (let index: unknown = 0; ;) {
        const reply = await nomad.send(`GET /v1/volume/csi/db?index=${index}`).catch(unless(isSound))
        if (!reply || Object.keys(reply.json.WriteAllocs).length === 0) break
        index = reply.headers['x-nomad-index']
      }
      await nomad.snapshot('cold')
    },
  },

  'waits for ever on a stream that has ended': {
    options: { ...ONE_VOLUME, timeout: '2s' },
    expected: { id: 'cut:streamEvents:Allocation_web', kind: 'hang' },
    async tool(nomad, isSound) {
      await nomad.ask('PUT /v1/jobs', claimJob('web', 'db'))
      const stream = await nomad.open('GET /v1/event/stream?topic=Allocation:web')
      if (stream.statusCode !== 200) throw new Error('no stream')
      await new Promise((resolve, reject) => {
        const lines = createInterface(stream).on(
          'line',
          (line) => line.includes('"ClientStatus":"running"') && resolve(0),
        )
        lines.on('error', () => {}).on('close', () => isSound && reject(new Error('the stream has ended')))
      })
      stream.destroy()
    },
  },

  'leaves a node ineligible when it is run again': {
    options: {},
    expected: { id: 'fail:setNodeEligibility:node-1:2', kind: 'wrong end', says: /^node "node-1" is ineligible; / },
    async tool(nomad, isSound) {
      const [{ ID, SchedulingEligibility: before }] = await nomad.ask('GET /v1/nodes')
      const set = (Eligibility: string) => nomad.ask(`PUT /v1/node/${ID}/eligibility`, { NodeID: ID, Eligibility })
      await set('ineligible')
      await set(isSound ? 'eligible' : before)
    },
  },

  'takes a failed second look for an empty list': {
    options: ONE_VOLUME,
    expected: { id: 'fail:listVolumes:csi', kind: 'false success', says: /^snapshot "of-db" is missing$/ },
    async tool(nomad, isSound) {
      await nomad.volumeIds()
      await nomad.ask('PUT /v1/var/backup', { Items: { state: 'begun' } })
      for (const id of (await nomad.volumeIds().catch(unless(isSound))) ?? []) await nomad.snapshot(`of-${id}`, id)
    },
  },

  'does not look whether its system job runs': {
    options: ONE_VOLUME,
    expected: { id: 'fail:ControllerPublishVolume:db', kind: 'false success', says: /has 0 running in group/ },
    async tool(nomad, isSound) {
      await nomad.ask('PUT /v1/jobs', { Job: { ...claimJob('agent', 'db').Job, Type: 'system' } })
      while (isSound) {
        const statuses = (await nomad.ask('GET /v1/job/agent/allocations')).map((each: any) => each.ClientStatus)
        if (statuses.includes('running')) return
        if (statuses.length > 0 && !statuses.includes('pending'))
          await nomad.ask('PUT /v1/job/agent/evaluate', { JobID: 'agent', EvalOptions: { ForceReschedule: true } })
      }
    },
  },

  'restores an old snapshot when it cannot list them': {
    options: {
      scenario: { volumes: [{ id: 'db' }], snapshots: ['monday', 'friday'].map((name) => ({ name, volume: 'db' })) },
    },
    expected: {
      id: 'fail:ListSnapshots:sim',
      kind: 'false success',
      says: /^volume "copy" was restored from snapshot "monday"; after a clean run it was restored from snapshot "friday"$/,
    },
    async tool(nomad, isSound) {
      const list = await nomad.ask('GET /v1/volumes/snapshot?plugin_id=sim').catch(unless(isSound))
      await nomad.create('copy', { SnapshotID: list ? 'snap-friday' : 'snap-monday' })
    },
  },

  'dispatches twice after a lost reply': {
    options: {},
    expected: { id: 'lost-reply:dispatchJob:bill', kind: 'false success', says: /extra job "bill\/dispatch-\*"/ },
    async tool(nomad, isSound) {
      const Tasks = [{ Name: 'bill', Driver: 'exec', Config: { command: 'true' } }]
      const Job = { ID: 'bill', Type: 'batch', ParameterizedJob: {}, TaskGroups: [{ Name: 'bill', Tasks }] }
      await nomad.ask('PUT /v1/jobs', { Job })
      await twice(() => nomad.ask(`PUT /v1/job/bill/dispatch${isSound ? '?idempotency_token=may' : ''}`, {}))
    },
  },
}
