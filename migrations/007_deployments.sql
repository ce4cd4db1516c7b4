-- Deployments, and what else deploy tools leave on a job.

-- due_at is when it must next be looked at: at once after a verdict on an allocation, or at its progress deadline.
CREATE TABLE deployments (
  id TEXT PRIMARY KEY,
  namespace TEXT NOT NULL,
  job_id TEXT NOT NULL,
  create_index INTEGER NOT NULL,
  due_at INTEGER,
  record TEXT NOT NULL,
  FOREIGN KEY (namespace, job_id) REFERENCES jobs (namespace, id) DEFERRABLE INITIALLY DEFERRED
) STRICT;

CREATE INDEX deployments_by_age ON deployments (create_index, id);
CREATE INDEX deployments_by_job ON deployments (namespace, job_id);
CREATE INDEX due_deployments ON deployments (due_at) WHERE due_at IS NOT NULL;

-- position is the number in an allocation's name, which is the order of a rolling update.
ALTER TABLE allocations ADD COLUMN position INTEGER NOT NULL DEFAULT 0;
UPDATE allocations SET position = record ->> '$.index';
CREATE INDEX live_allocations ON allocations (namespace, job_id, task_group, position) WHERE is_live;

ALTER TABLE allocations ADD COLUMN verdict_at INTEGER;
CREATE INDEX due_verdicts ON allocations (verdict_at) WHERE verdict_at IS NOT NULL;

-- The fields that changed when the version was marked stable, or tagged. Its allocations go on showing the record.
ALTER TABLE job_versions ADD COLUMN marks TEXT;
-- Nomad no longer has it. The row stays for the allocations that were made from it.
ALTER TABLE job_versions ADD COLUMN is_dropped INTEGER NOT NULL DEFAULT 0;

CREATE TABLE scaling_events (
  namespace TEXT NOT NULL,
  job_id TEXT NOT NULL,
  task_group TEXT NOT NULL,
  record TEXT NOT NULL,
  FOREIGN KEY (namespace, job_id) REFERENCES jobs (namespace, id) ON DELETE CASCADE
) STRICT;

CREATE INDEX scaling_events_by_group ON scaling_events (namespace, job_id, task_group);

-- A job of format 5 gets its rows at its next change.
CREATE TABLE scaling_policies (
  id TEXT PRIMARY KEY,
  namespace TEXT NOT NULL,
  job_id TEXT NOT NULL,
  record TEXT NOT NULL,
  FOREIGN KEY (namespace, job_id) REFERENCES jobs (namespace, id) DEFERRABLE INITIALLY DEFERRED
) STRICT;

CREATE INDEX scaling_policies_by_job ON scaling_policies (namespace, job_id);

-- A plan counts its canaries.
UPDATE evaluations SET record = replace(record, '"updates":{', '"updates":{"canary":0,');
