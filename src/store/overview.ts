// Searches across whole tables, for the dashboard and the problems. A list gives the keys of the first rows, and how many match.
import { DIRECT_CLAIM_MARK } from '../domain/claims/direct.ts'
import type { Job } from '../domain/jobs/job.ts'
import { prefixEnd } from './sql.ts'
import { Table } from './table.ts'

export interface Found {
  total: number
  keys: [string, string][]
}

const NOT_DIRECT_CLAIM = `(id NOT GLOB 'claim-*' OR record ->> '$.Meta."${DIRECT_CLAIM_MARK}"' IS NULL)`

export class OverviewQueries extends Table {
  /** By namespace and ID. */
  volumes(search: string, prefix: string, limit: number): Found {
    const source = `volumes WHERE ${holds('namespace', 'id', 'name', 'plugin_id', 'external_id')}
      AND substr(id, 1, length(:prefix)) = :prefix`
    return this.#find('namespace, id', source, 'namespace, id', { search, prefix, limit })
  }

  /** By node ID and name, dynamic and static ones alike. */
  hostVolumes(search: string, limit: number): Found {
    const dynamic = `SELECT node_id, name FROM host_volumes WHERE ${holds('namespace', 'id', 'name', "(record ->> 'pluginId')")}`
    const configured = `SELECT node_id, name FROM node_volumes WHERE ${holds('name')} AND record ->> 'volumeId' = ''`
    return this.#find('node_id, name', `(${dynamic} UNION ${configured})`, 'name, node_id', { search, limit })
  }

  /** By namespace and ID. Those that are not dead come first, and of the others the newest. */
  jobs(search: string, limit: number): Found {
    const source = `jobs WHERE ${holds('namespace', 'id', 'type', 'status')} AND ${NOT_DIRECT_CLAIM}`
    const order = "status = 'dead', iif(status = 'dead', -submit_time, 0), namespace, id"
    return this.#find('namespace, id', source, order, { search, limit })
  }

  /** By allocation and volume. */
  claims(search: string, limit: number): Found {
    const texts = holds(
      'c.namespace',
      'volume_id',
      'allocation_id',
      "(c.record ->> 'nodeName')",
      "coalesce(job_id, '')",
    )
    const source = `claims c LEFT JOIN allocations a ON a.id = allocation_id WHERE ${texts}`
    return this.#find('allocation_id, volume_id', source, 'c.namespace, volume_id, c.rowid', { search, limit })
  }

  /** The IDs of those that have failed and were not replaced, in the current version of a job that is not stopped. */
  failedAllocations(): string[] {
    return this.sql.column(
      `SELECT a.id FROM allocations a CROSS JOIN jobs j ON (j.namespace, j.id) = (a.namespace, job_id)
       WHERE is_wanted AND NOT is_live AND a.record ->> 'clientStatus' = 'failed'
       AND (j.type = 'service' OR job_version = j.record ->> 'Version') AND NOT j.record ->> 'Stop' ORDER BY a.rowid DESC`,
    )
  }

  /** The namespaces and IDs of the system and sysbatch jobs that are not stopped. */
  jobsForEveryNode(): [string, string][] {
    const source = "jobs WHERE type IN ('system', 'sysbatch') AND NOT record ->> 'Stop'"
    return this.#find('namespace, id', source, 'namespace, id', { limit: -1 }).keys
  }

  /** By namespace and ID: those that are not stopped, and have this word anywhere. */
  jobsThatMention(word: string): [string, string][] {
    const source = "jobs WHERE instr(record, :word) AND NOT record ->> 'Stop'"
    return this.cached(word, () => this.#find('namespace, id', source, 'namespace, id', { word, limit: -1 }).keys)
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

  #find(key: string, source: string, order: string, values: object): Found {
    const keys = this.sql.column<string>(
      `SELECT json_array(${key}) FROM ${source} ORDER BY ${order} LIMIT :limit`,
      values,
    )
    const total = this.sql.value<number>(`SELECT count(*) FROM ${source}`, values) ?? 0
    return { total, keys: keys.map((text) => JSON.parse(text) as [string, string]) }
  }
}

function holds(...columns: string[]): string {
  return `(:search = '' OR instr(lower(${columns.join(" || ' ' || ")}), lower(:search)))`
}
