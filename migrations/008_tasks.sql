-- Tasks that end, and jobs that launch others.

-- When one of an allocation's tasks next exits or restarts.
CREATE TABLE task_timers (
  allocation_id TEXT PRIMARY KEY REFERENCES allocations (id) ON DELETE CASCADE,
  due_at INTEGER NOT NULL
) STRICT;

CREATE INDEX due_task_timers ON task_timers (due_at);

-- A rule that is gone has no record. Its row stays until the next is added, so that no number is given out twice.
CREATE TABLE exit_rules (
  number INTEGER PRIMARY KEY,
  record TEXT
) STRICT;

-- The periodic jobs that are in force. One whose cron names no later time has no `due_at`.
CREATE TABLE launches (
  namespace TEXT NOT NULL,
  job_id TEXT NOT NULL,
  due_at INTEGER,
  PRIMARY KEY (namespace, job_id),
  FOREIGN KEY (namespace, job_id) REFERENCES jobs (namespace, id) ON DELETE CASCADE
) STRICT, WITHOUT ROWID;

CREATE INDEX due_launches ON launches (due_at) WHERE due_at IS NOT NULL;

-- They get their times as the database is opened.
INSERT INTO launches (namespace, job_id)
SELECT namespace, id FROM jobs
WHERE status <> 'dead' AND record ->> '$.Periodic.Enabled' AND record ->> '$.ParameterizedJob' IS NULL;

CREATE TABLE dispatch_tokens (
  namespace TEXT NOT NULL,
  job_id TEXT NOT NULL,
  parent_id TEXT NOT NULL,
  token TEXT NOT NULL,
  PRIMARY KEY (namespace, job_id),
  UNIQUE (namespace, parent_id, token),
  FOREIGN KEY (namespace, job_id) REFERENCES jobs (namespace, id) ON DELETE CASCADE
) STRICT, WITHOUT ROWID;

CREATE INDEX unfinished_jobs ON jobs (namespace, id) WHERE status <> 'dead';
