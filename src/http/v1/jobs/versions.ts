import { removeTag, tagVersion } from '../../../cluster/jobs/tags.ts'
import type { Job } from '../../../domain/jobs/job.ts'
import { jobVersionsNotFound } from '../../../domain/refusals/jobs.ts'
import * as refusals from '../../../domain/refusals/versions.ts'
import { parseInteger, type Int64 } from '../../../lang/int64.ts'
import { bool, counter, described, int, optional, string, struct } from '../../../lang/shape/shape.ts'
import { jobVersionsReply, jobVersionsShape, tagReply, tagShape } from '../../../wire/jobs/versions.ts'
import { inNamespace } from '../../needs.ts'
import { withQueryHeaders } from '../../reply/meta.ts'
import { boolParameter } from '../../request/parameters.ts'
import { PUT_OR_POST, route, type RequestContext, type Route } from '../../route.ts'
import { watchRecord } from '../../watch.ts'

function diffVersion({ query }: RequestContext): Int64 | undefined {
  const text = query.get('diff_version')
  if (!text) return undefined
  const version = parseInteger(text, 64, false)
  if (version === undefined) throw refusals.badVersionToCompare(text)
  return version
}

/** The version that all are to be compared with, if the query names one. */
function baseOf(call: RequestContext, versions: readonly Job[]): Job | undefined {
  const [tag, version] = [call.query.get('diff_tag'), diffVersion(call)]
  if (!tag && version === undefined) return undefined
  const base = versions.find(({ Version, VersionTag }) => (tag ? VersionTag?.Name === tag : Version === version))
  if (!base) throw tag ? refusals.noTagToCompare(tag) : refusals.noVersionToCompare(version ?? 0)
  return base
}

const onTag = {
  url: '/v1/job/:id/versions/:tag/tag',
  needs: inNamespace('tag-job-version', 'submit-job'),
  reply: tagShape,
}

export const versionRoutes: Route[] = [
  route({
    method: 'GET',
    url: '/v1/job/:id/versions',
    takesAnyMethod: true,
    name: 'listJobVersions',
    summary: "List a job's versions, newest first",
    needs: inNamespace('read-job'),
    query: {
      diffs: optional(bool, '`true` adds how each version differs from the one before'),
      diff_version: optional(int, 'Compares each with this version instead'),
      diff_tag: 'Compares each with the version that has this tag instead',
    },
    reply: jobVersionsShape,
    watch: watchRecord(['job', 'version']),
    beforeAuth(call) {
      boolParameter(call.query, 'diffs')
      diffVersion(call)
    },
    handle(call) {
      const { cluster, namespace, param, query } = call
      const current = cluster.store.jobs.get(namespace, param('id'))
      if (!current) throw jobVersionsNotFound(namespace, param('id'))
      // The current version's copy was made at registration, and the job's status has moved on since.
      const versions = cluster.store.jobs
        .versions(namespace, current.ID)
        .map((copy) => (copy.Version === current.Version ? current : copy))
      const diffs = boolParameter(query, 'diffs') ? { base: baseOf(call, versions) } : undefined
      return withQueryHeaders(jobVersionsReply(versions, diffs))
    },
  }),
  route({
    ...onTag,
    method: PUT_OR_POST,
    name: 'tagJobVersion',
    summary: 'Tag a version of a job',
    description: 'A tagged version is kept, and so is its job.',
    body: struct('api.TagVersionRequest', {
      Description: string,
      Version: described(counter, 'The version to tag', 0),
    }),
    refusals: () => [refusals.noVersionToTag('db', 9), refusals.tagTaken('good', 'db')],
    handle({ cluster, namespace, param, body }) {
      const name = { namespace, id: param('id'), version: body.Version }
      return { body: tagReply(tagVersion(cluster, name, param('tag'), body.Description)) }
    },
  }),
  route({
    ...onTag,
    method: 'DELETE',
    name: 'untagJobVersion',
    summary: "Remove a version's tag",
    refusals: () => [refusals.noTagToRemove('good', 'db')],
    handle: ({ cluster, namespace, param }) => ({
      body: tagReply(removeTag(cluster, namespace, param('id'), param('tag'))),
    }),
  }),
]
