-- What runs where. Each `record` is JSON; the columns beside it are those that queries search by.
-- The foreign keys of tables that take thousands of rows in one write are deferred, which spares SQLite a journal.

CREATE TABLE nodes (
  id TEXT PRIMARY KEY,
  name TEXT NOT NULL UNIQUE CHECK (name <> ''),
  datacenter TEXT NOT NULL,
  takes_allocations INTEGER NOT NULL,
  is_draining INTEGER NOT NULL,
  record TEXT NOT NULL
) STRICT;

CREATE INDEX open_nodes ON nodes (length(name), name, id, datacenter) WHERE takes_allocations;
CREATE INDEX draining_nodes ON nodes (name) WHERE is_draining;

-- submit_time stands apart because JSON with a 64-bit integer in it is slow to read.
CREATE TABLE jobs (
  namespace TEXT NOT NULL,
  id TEXT NOT NULL CHECK (id <> ''),
  type TEXT NOT NULL,
  status TEXT NOT NULL CHECK (status IN ('pending', 'running', 'dead')),
  submit_time INTEGER NOT NULL,
  record TEXT NOT NULL,
  PRIMARY KEY (namespace, id)
) STRICT;

CREATE INDEX system_jobs ON jobs (namespace, id) WHERE type = 'system';

CREATE TABLE job_versions (
  namespace TEXT NOT NULL,
  job_id TEXT NOT NULL,
  version INTEGER NOT NULL CHECK (version >= 0),
  submit_time INTEGER NOT NULL,
  record TEXT NOT NULL,
  submission TEXT,
  PRIMARY KEY (namespace, job_id, version),
  FOREIGN KEY (namespace, job_id) REFERENCES jobs (namespace, id) ON DELETE CASCADE
) STRICT;

CREATE TABLE job_summaries (
  namespace TEXT NOT NULL,
  job_id TEXT NOT NULL,
  record TEXT NOT NULL,
  PRIMARY KEY (namespace, job_id),
  FOREIGN KEY (namespace, job_id) REFERENCES jobs (namespace, id) ON DELETE CASCADE
) STRICT, WITHOUT ROWID;

-- Evaluations outlive a purged job.
CREATE TABLE evaluations (
  id TEXT PRIMARY KEY,
  namespace TEXT NOT NULL,
  job_id TEXT NOT NULL,
  status TEXT NOT NULL CHECK (status IN ('pending', 'blocked', 'complete', 'canceled')),
  priority INTEGER NOT NULL,
  wait_until INTEGER NOT NULL,
  create_index INTEGER NOT NULL,
  record TEXT NOT NULL
) STRICT;

CREATE INDEX evaluations_by_age ON evaluations (create_index, id);
CREATE INDEX evaluations_by_job ON evaluations (namespace, job_id, status);
CREATE INDEX pending_evaluations ON evaluations (wait_until) WHERE status = 'pending';
CREATE INDEX blocked_evaluations ON evaluations (priority DESC) WHERE status = 'blocked';

-- Allocations outlive a purged node. `duty` is what the node has yet to do, and `retry_at` is when.
CREATE TABLE allocations (
  id TEXT PRIMARY KEY,
  namespace TEXT NOT NULL,
  job_id TEXT NOT NULL,
  job_version INTEGER NOT NULL,
  task_group TEXT NOT NULL,
  node_id TEXT NOT NULL,
  is_wanted INTEGER NOT NULL,
  is_live INTEGER NOT NULL,
  create_index INTEGER NOT NULL,
  duty TEXT CHECK (duty IN ('start', 'starting', 'wait', 'retry', 'stop')),
  retry_at INTEGER,
  record TEXT NOT NULL,
  FOREIGN KEY (namespace, job_id) REFERENCES jobs (namespace, id) DEFERRABLE INITIALLY DEFERRED
) STRICT;

CREATE INDEX allocations_by_age ON allocations (create_index, id);
CREATE INDEX allocations_by_job ON allocations (namespace, job_id, is_wanted, is_live, task_group);
CREATE INDEX allocations_by_node ON allocations (node_id);
CREATE INDEX allocations_by_duty ON allocations (duty) WHERE duty IS NOT NULL;

CREATE TABLE plugins (
  id TEXT PRIMARY KEY CHECK (id <> ''),
  record TEXT NOT NULL
) STRICT, WITHOUT ROWID;

-- A node remembers an instance after its plugin has gone, so plugin_id is no foreign key.
CREATE TABLE plugin_instances (
  plugin_id TEXT NOT NULL,
  role TEXT NOT NULL CHECK (role IN ('controller', 'node')),
  node_id TEXT NOT NULL REFERENCES nodes (id) ON DELETE CASCADE,
  is_running INTEGER NOT NULL,
  is_healthy INTEGER NOT NULL CHECK (is_healthy <= is_running),
  record TEXT NOT NULL,
  PRIMARY KEY (node_id, plugin_id, role)
) STRICT;

CREATE INDEX instances_by_health ON plugin_instances (plugin_id, role, is_healthy, is_running);

-- A claim outlives a purged allocation or node, until the volume is unpublished.
CREATE TABLE claims (
  namespace TEXT NOT NULL,
  volume_id TEXT NOT NULL,
  allocation_id TEXT NOT NULL,
  plugin_id TEXT NOT NULL,
  node_id TEXT NOT NULL,
  mode TEXT NOT NULL CHECK (mode IN ('read', 'write')),
  state TEXT NOT NULL CHECK (state IN ('held', 'released', 'unpublishing', 'stuck')),
  retry_at INTEGER,
  record TEXT NOT NULL,
  PRIMARY KEY (allocation_id, volume_id),
  FOREIGN KEY (namespace, volume_id) REFERENCES volumes (namespace, id) DEFERRABLE INITIALLY DEFERRED
) STRICT;

CREATE INDEX claims_by_volume ON claims (namespace, volume_id, mode);
CREATE INDEX claims_by_node ON claims (node_id, namespace, volume_id, state);
CREATE INDEX claims_by_state ON claims (state, retry_at);
