-- The simulated plugins' own state. Nothing here refers to Nomad's tables: a deregistered volume stays in storage.

-- One row for each running copy of a plugin.
CREATE TABLE sim_endpoints (
  id TEXT PRIMARY KEY,
  options TEXT NOT NULL,
  required_secrets TEXT NOT NULL
) STRICT, WITHOUT ROWID;

CREATE TABLE sim_volumes (
  plugin TEXT NOT NULL,
  id TEXT NOT NULL,
  bytes INTEGER NOT NULL,
  source_snapshot TEXT NOT NULL,
  source_volume TEXT NOT NULL,
  topologies TEXT NOT NULL,
  PRIMARY KEY (plugin, id)
) STRICT, WITHOUT ROWID;

CREATE TABLE sim_attachments (
  plugin TEXT NOT NULL,
  volume TEXT NOT NULL,
  node TEXT NOT NULL,
  UNIQUE (plugin, volume, node),
  FOREIGN KEY (plugin, volume) REFERENCES sim_volumes (plugin, id)
) STRICT;

-- A snapshot outlives its volume.
CREATE TABLE sim_snapshots (
  plugin TEXT NOT NULL,
  id TEXT NOT NULL,
  volume TEXT NOT NULL,
  bytes INTEGER NOT NULL,
  created_seconds INTEGER NOT NULL,
  PRIMARY KEY (plugin, id)
) STRICT, WITHOUT ROWID;
