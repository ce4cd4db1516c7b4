-- One queue for all background work. store/work.ts describes the columns.
CREATE TABLE work (
  subject TEXT NOT NULL,
  kind TEXT NOT NULL,
  state TEXT NOT NULL CHECK (state IN ('scheduled', 'asleep', 'taken')),
  due_at INTEGER,
  delay INTEGER,
  rank REAL NOT NULL DEFAULT 0,
  PRIMARY KEY (subject, kind)
) STRICT;

CREATE INDEX work_by_time ON work (kind, due_at, rank);

-- Work that was taken is due at once, since the process that took it is gone. Sleepers are woken at each start.
INSERT INTO work (subject, kind, state, due_at, delay)
SELECT id, iif(duty = 'starting', 'start', duty), iif(duty = 'wait', 'asleep', 'scheduled'),
  CASE duty WHEN 'wait' THEN NULL WHEN 'starting' THEN 0 ELSE retry_at END, iif(duty = 'retry', 30000, NULL)
FROM allocations WHERE duty IS NOT NULL ORDER BY rowid;

INSERT INTO work (subject, kind, state, due_at)
SELECT id, 'verdict', 'scheduled', verdict_at FROM allocations WHERE verdict_at IS NOT NULL ORDER BY rowid;

INSERT INTO work (subject, kind, state, due_at)
SELECT allocation_id, 'task timer', 'scheduled', due_at FROM task_timers ORDER BY rowid;

INSERT INTO work (subject, kind, state, due_at)
SELECT allocation_id, 'probe', 'scheduled', coalesce(due_at, 0) FROM probes
WHERE allocation_id IN (SELECT id FROM allocations) ORDER BY rowid;

INSERT INTO work (subject, kind, state, due_at, delay)
SELECT allocation_id || '/' || volume_id, 'release', 'scheduled', coalesce(retry_at, 0), iif(state = 'stuck', 30000, NULL)
FROM claims WHERE state <> 'held' ORDER BY rowid;

INSERT INTO work (subject, kind, state, due_at, delay)
SELECT 'mount ' || allocation_id || '/' || volume_id, 'unmount', 'scheduled', coalesce(due_at, 0), record ->> 'pause'
FROM unmounts ORDER BY rowid;

INSERT INTO work (subject, kind, state, due_at, delay)
SELECT id, 'evaluation', 'scheduled', coalesce(due_at, 0),
  iif(wait_until > 0, max(0, wait_until - CAST(record ->> 'createTime' AS INTEGER)), NULL)
FROM evaluations WHERE status = 'pending' ORDER BY rowid;

INSERT INTO work (subject, kind, state, due_at, rank)
SELECT id, 'blocked evaluation', 'asleep', due_at, create_index - priority * 1e12
FROM evaluations WHERE status = 'blocked' ORDER BY rowid;

INSERT INTO work (subject, kind, state, due_at, rank)
SELECT id, 'deployment', 'scheduled', due_at, create_index FROM deployments WHERE due_at IS NOT NULL ORDER BY rowid;

INSERT INTO work (subject, kind, state, due_at)
SELECT id, 'drain', 'asleep', drain_due_at FROM nodes WHERE is_draining ORDER BY name;

INSERT INTO work (subject, kind, state, due_at)
SELECT node_id, 'node report', 'scheduled', min(due_at) FROM node_reports GROUP BY node_id ORDER BY min(rowid);

-- Format 5 stored a cron unchecked, and an invalid one never launches. migrate.ts defines the function.
INSERT INTO work (subject, kind, state, due_at)
SELECT namespace || '.' || job_id, 'launch', 'scheduled', due_at
FROM launches WHERE (SELECT has_valid_cron(record) FROM jobs WHERE (jobs.namespace, id) = (launches.namespace, job_id));

DROP TABLE task_timers;
DROP TABLE probes;
DROP TABLE launches;

DROP INDEX allocations_by_duty;
DROP INDEX due_verdicts;
ALTER TABLE allocations DROP COLUMN duty;
ALTER TABLE allocations DROP COLUMN retry_at;
ALTER TABLE allocations DROP COLUMN verdict_at;

DROP INDEX claims_by_state;
ALTER TABLE claims DROP COLUMN retry_at;
UPDATE claims SET record = json_remove(record, '$.retryAt');
CREATE INDEX leaving_claims ON claims (state) WHERE state <> 'held';

DROP INDEX pending_evaluations;
DROP INDEX blocked_evaluations;
ALTER TABLE evaluations DROP COLUMN due_at;
ALTER TABLE evaluations DROP COLUMN wait_until;
ALTER TABLE evaluations DROP COLUMN priority;

DROP INDEX due_deployments;
ALTER TABLE deployments DROP COLUMN due_at;

DROP INDEX due_drains;
DROP INDEX draining_nodes;
ALTER TABLE nodes DROP COLUMN drain_due_at;
ALTER TABLE nodes DROP COLUMN is_draining;

DROP INDEX due_node_reports;
ALTER TABLE node_reports DROP COLUMN due_at;

DROP INDEX due_unmounts;
ALTER TABLE unmounts DROP COLUMN due_at;

-- Format 5 stored no exit code, since it followed from the signal.
UPDATE allocations SET record = replace(replace(replace(record,
  '{"type":"Terminated","signal":0,', '{"type":"Terminated","code":0,"signal":0,'),
  '{"type":"Terminated","signal":2,', '{"type":"Terminated","code":130,"signal":2,'),
  '{"type":"Terminated","signal":9,', '{"type":"Terminated","code":137,"signal":9,');
