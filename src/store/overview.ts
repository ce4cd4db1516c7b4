// Searches across whole tables, for the dashboard and the problems.
import type { ClientStatus } from '../domain/allocations/allocation.ts'
import { DIRECT_CLAIM_MARK } from '../domain/claims/direct.ts'
import type { Job } from '../domain/jobs/job.ts'
import type { VolumeName } from '../domain/volumes/volume.ts'
import { prefixEnd } from './sql.ts'
import { Table } from './table.ts'

type Key = [string, string]

/** How many allocations are in one state. */
export interface Tally {
  status: ClientStatus
  isWanted: 0 | 1
  count: number
}

const HAS_NOT_ENDED = "record ->> 'clientStatus' IN ('pending', 'running', 'unknown')"
/** Jobs that are not dead come first, and of the others the newest. */
const JOB_ORDER = "status = 'dead', iif(status = 'dead', -submit_time, 0), namespace, id"
const NOT_DIRECT_CLAIM = `(id NOT GLOB 'claim-*' OR record ->> '$.Meta."${DIRECT_CLAIM_MARK}"' IS NULL)`

export class OverviewQueries extends Table {
  /** By namespace and ID. */
  volumes(prefix: string): Key[] {
    return this.#keys('namespace, id', 'volumes WHERE id >= ? AND id < ?', prefix, prefixEnd(prefix))
  }

  /** By namespace and ID: the volumes that name a disk. */
  volumesOfDisk(plugin: string, id: string): Key[] {
    const source = "volumes WHERE plugin_id = ? AND iif(external_id = '', id, external_id) = ?"
    return this.#keys('namespace, id', source, plugin, id)
  }

  /** By node ID and name, dynamic and static ones alike. */
  hostVolumes(): Key[] {
    return this.#rows(`SELECT json_array(node_id, name) FROM (SELECT node_id, name FROM host_volumes
      UNION SELECT node_id, name FROM node_volumes WHERE record ->> 'volumeId' = '') ORDER BY name, node_id`)
  }

  /** The IDs of the node's allocations that ask for any host volume, and have not ended. */
  hostVolumeUsers(nodeId: string): string[] {
    const asking = 'SELECT allocation_id FROM host_volume_uses WHERE node_id = ?'
    return this.sql.column(`SELECT id FROM allocations WHERE id IN (${asking}) AND ${HAS_NOT_ENDED}`, nodeId)
  }

  /** By namespace and ID. */
  jobs(): Key[] {
    return this.#rows(`SELECT json_array(namespace, id) FROM jobs WHERE ${NOT_DIRECT_CLAIM} ORDER BY ${JOB_ORDER}`)
  }

  /** The IDs of the jobs that have the volume's ID as a text anywhere, with or without its `per_alloc` index. */
  jobsThatMayUse({ namespace, id }: VolumeName): string[] {
    return this.sql.column(
      `SELECT id FROM jobs WHERE namespace = ? AND (instr(record, ?) OR instr(record, ?)) AND ${NOT_DIRECT_CLAIM}
       ORDER BY ${JOB_ORDER}`,
      [namespace, JSON.stringify(id), JSON.stringify(id.replace(/\[\d+\]$/, ''))],
    )
  }

  jobsHolding({ namespace, id }: VolumeName): string[] {
    return this.sql.column(
      `SELECT id FROM jobs WHERE namespace = :namespace AND id IN (SELECT job_id FROM claims c
       JOIN allocations a ON a.id = allocation_id WHERE c.namespace = :namespace AND volume_id = :id) AND ${NOT_DIRECT_CLAIM}`,
      { namespace, id },
    )
  }

  unendedOfJob(namespace: string, jobId: string): Tally[] {
    return this.#unended('namespace = ? AND job_id = ?', namespace, jobId)
  }

  unendedOnNode(nodeId: string): Tally[] {
    return this.#unended('node_id = ?', nodeId)
  }

  /** By allocation and volume. */
  claims(volume?: VolumeName): Key[] {
    const where = volume ? 'WHERE namespace = ? AND volume_id = ?' : ''
    const select = `SELECT json_array(allocation_id, volume_id) FROM claims ${where} ORDER BY namespace, volume_id, rowid`
    return this.#rows(select, volume ? [volume.namespace, volume.id] : [])
  }

  /** The IDs of the plugin's snapshots that Nomad has taken and not deleted. */
  snapshotIds(plugin: string): string[] {
    return this.sql.column("SELECT id FROM contents WHERE plugin = ? AND kind = 'snapshot'", plugin)
  }

  /** The IDs of those that have failed and were not replaced, in the current version of a job that is not stopped. */
  failedAllocations(): string[] {
    return this.sql.column(
      `SELECT a.id FROM allocations a CROSS JOIN jobs j ON (j.namespace, j.id) = (a.namespace, job_id)
       WHERE is_wanted AND NOT is_live AND a.record ->> 'clientStatus' = 'failed'
       AND (j.type = 'service' OR job_version = j.record ->> 'Version') AND NOT j.record ->> 'Stop' ORDER BY a.rowid DESC`,
    )
  }

  /** The IDs of those that go on with one of their tasks dead, as while a `poststop` task runs. */
  partlyEndedAllocations(): string[] {
    return this.sql.column(
      `SELECT id FROM allocations WHERE (is_live OR NOT is_wanted) AND instr(record, '"state":"dead"') AND ${HAS_NOT_ENDED}`,
    )
  }

  /** The namespaces and IDs of the system and sysbatch jobs that are not stopped. */
  jobsForEveryNode(): Key[] {
    const source = "jobs WHERE type IN ('system', 'sysbatch') AND NOT record ->> 'Stop'"
    return this.#keys('namespace, id', source)
  }

  /** By namespace and ID: those that are not stopped, and have this word anywhere. */
  jobsThatMention(word: string): Key[] {
    const source = "jobs WHERE instr(record, :word) AND NOT record ->> 'Stop'"
    return this.cached(word, () => this.#keys('namespace, id', source, { word }))
  }

  /** Of the children that have run to their end with the same input, the latest. */
  successfulChildren(namespace: string, parentId: string): Pick<Job, 'CreateIndex' | 'Meta' | 'Payload'>[] {
    const rows = this.sql.column<string>(
      `SELECT json_object('CreateIndex', max(record ->> 'CreateIndex'), 'Meta', record -> 'Meta', 'Payload', record -> 'Payload')
       FROM jobs j WHERE namespace = :namespace AND id > :parentId AND id < :end AND record ->> 'ParentID' = :parentId
       AND status = 'dead' AND (SELECT min(a.record ->> 'clientStatus' = 'complete') FROM allocations a
         WHERE (a.namespace, job_id) = (j.namespace, j.id) AND is_wanted)
       GROUP BY record -> 'Meta', record -> 'Payload'`,
      { namespace, parentId, end: prefixEnd(parentId) },
    )
    return rows.map((row) => JSON.parse(row) as Job)
  }

  /** The IDs of each job's latest deployment, unless that has succeeded or was cancelled. */
  unsuccessfulDeployments(): string[] {
    return this.sql.column(
      `SELECT id FROM deployments WHERE rowid IN (SELECT max(rowid) FROM deployments GROUP BY namespace, job_id)
       AND record ->> 'status' IN ('running', 'paused', 'failed')`,
    )
  }

  #unended(condition: string, ...values: string[]): Tally[] {
    const select = `SELECT record ->> 'clientStatus' AS status, is_wanted AS isWanted, count(*) AS count FROM allocations
      WHERE ${condition} AND ${HAS_NOT_ENDED} GROUP BY is_wanted, status ORDER BY is_wanted DESC`
    return this.sql.all(select, values)
  }

  /** In the order of the key. */
  #keys(key: string, source: string, ...values: unknown[]): Key[] {
    return this.#rows(`SELECT json_array(${key}) FROM ${source} ORDER BY ${key}`, ...values)
  }

  #rows(select: string, ...values: unknown[]): Key[] {
    return this.sql.column<string>(select, ...values).map((text) => JSON.parse(text) as Key)
  }
}
