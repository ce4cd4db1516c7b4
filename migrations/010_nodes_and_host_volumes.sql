-- What constraints can ask of a node. It stands in a column too, so that a plan need not read every node whole.
ALTER TABLE nodes ADD COLUMN traits TEXT NOT NULL DEFAULT '{"class":"","pool":"default","meta":{},"hostPlugins":{}}';
UPDATE nodes SET record = json_set(record, '$.traits', json(traits), '$.staticMeta', json('{}'), '$.dynamicMeta', json('{}'));
DROP INDEX open_nodes;
CREATE INDEX open_nodes ON nodes (length(name), name, id, datacenter, traits) WHERE takes_allocations;

-- The pools `all` and `default` have no row.
CREATE TABLE node_pools (
  name TEXT PRIMARY KEY CHECK (name NOT IN ('', 'all', 'default')),
  record TEXT NOT NULL
) STRICT, WITHOUT ROWID;

-- What has changed on a node, and is yet to reach the servers. `subject` is a host volume's name, or null for meta.
CREATE TABLE node_reports (
  node_id TEXT NOT NULL,
  subject TEXT,
  due_at INTEGER NOT NULL,
  record TEXT NOT NULL
) STRICT;

CREATE INDEX node_reports_by_subject ON node_reports (node_id, subject);
CREATE INDEX due_node_reports ON node_reports (due_at);

-- The host volumes that the servers know a node to have, static and dynamic.
CREATE TABLE node_volumes (
  node_id TEXT NOT NULL,
  name TEXT NOT NULL,
  record TEXT NOT NULL,
  PRIMARY KEY (node_id, name)
) STRICT, WITHOUT ROWID;

-- A dynamic host volume outlives its node, and its namespace too.
CREATE TABLE host_volumes (
  namespace TEXT NOT NULL,
  id TEXT NOT NULL,
  name TEXT NOT NULL CHECK (name <> ''),
  node_id TEXT NOT NULL,
  pool TEXT NOT NULL,
  record TEXT NOT NULL,
  PRIMARY KEY (namespace, id),
  UNIQUE (node_id, name)
) STRICT;

CREATE INDEX host_volumes_by_name ON host_volumes (name);
CREATE INDEX host_volumes_by_id ON host_volumes (id);

-- One row for each host volume that an allocation asks for. It counts until the allocation has ended, and goes when
-- the next one is placed there.
CREATE TABLE host_volume_uses (
  node_id TEXT NOT NULL,
  source TEXT NOT NULL,
  allocation_id TEXT NOT NULL,
  is_read_only INTEGER NOT NULL
) STRICT;

CREATE INDEX host_volume_uses_by_source ON host_volume_uses (node_id, source, allocation_id);

-- A sticky volume's claim outlives the volume and the allocation.
CREATE TABLE sticky_claims (
  namespace TEXT NOT NULL,
  job_id TEXT NOT NULL,
  task_group TEXT NOT NULL,
  volume_id TEXT NOT NULL,
  id TEXT NOT NULL UNIQUE,
  record TEXT NOT NULL,
  PRIMARY KEY (namespace, job_id, task_group, volume_id)
) STRICT;
