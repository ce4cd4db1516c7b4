-- What the simulated plugins must remember to behave as real drivers do.

ALTER TABLE sim_endpoints ADD COLUMN plugin TEXT NOT NULL DEFAULT '';
-- The plugin's own ID for the node that this copy runs on.
ALTER TABLE sim_endpoints ADD COLUMN node TEXT NOT NULL DEFAULT '';
CREATE INDEX sim_endpoints_by_node ON sim_endpoints (plugin, node);

-- How many opaque IDs a plugin has given out, so that none comes twice.
CREATE TABLE sim_serials (
  plugin TEXT PRIMARY KEY,
  last INTEGER NOT NULL
) STRICT, WITHOUT ROWID;

-- The next three are empty for a disk that was made elsewhere.
ALTER TABLE sim_volumes ADD COLUMN name TEXT NOT NULL DEFAULT '';
ALTER TABLE sim_volumes ADD COLUMN parameters TEXT NOT NULL DEFAULT '{}';
ALTER TABLE sim_volumes ADD COLUMN capabilities TEXT NOT NULL DEFAULT '[]';
ALTER TABLE sim_volumes ADD COLUMN context TEXT NOT NULL DEFAULT '{}';
CREATE INDEX sim_volumes_by_name ON sim_volumes (plugin, name);
CREATE INDEX sim_clones ON sim_volumes (plugin, source_volume) WHERE source_volume <> '';
CREATE INDEX sim_restores ON sim_volumes (plugin, source_snapshot) WHERE source_snapshot <> '';

-- Which of the node's device names it has, and how it was asked for.
ALTER TABLE sim_attachments ADD COLUMN slot INTEGER NOT NULL DEFAULT 0;
ALTER TABLE sim_attachments ADD COLUMN use TEXT NOT NULL DEFAULT '';
CREATE INDEX sim_attachments_by_node ON sim_attachments (plugin, node);

-- Kept only by a plugin that attaches nothing, and must still keep a disk to one node.
CREATE TABLE sim_mounts (
  plugin TEXT NOT NULL,
  volume TEXT NOT NULL,
  endpoint TEXT NOT NULL,
  path TEXT NOT NULL,
  node TEXT NOT NULL,
  PRIMARY KEY (plugin, volume, endpoint, path)
) STRICT, WITHOUT ROWID;
CREATE INDEX sim_mounts_by_endpoint ON sim_mounts (endpoint);

ALTER TABLE sim_snapshots ADD COLUMN name TEXT NOT NULL DEFAULT '';
-- In milliseconds, on the emulated clock. 0 is at once, whatever the clock is set to.
ALTER TABLE sim_snapshots ADD COLUMN ready_at INTEGER NOT NULL DEFAULT 0;
CREATE INDEX sim_snapshots_by_name ON sim_snapshots (plugin, name);
CREATE INDEX sim_snapshots_by_volume ON sim_snapshots (plugin, volume);

-- Nomad's own: the unmounts that a node goes on trying after their claim has gone. One that is being tried has no time.
CREATE TABLE unmounts (
  allocation_id TEXT NOT NULL,
  volume_id TEXT NOT NULL,
  due_at INTEGER,
  record TEXT NOT NULL,
  UNIQUE (allocation_id, volume_id)
) STRICT;

CREATE INDEX due_unmounts ON unmounts (due_at);
