-- Nomad's registry of volumes. A volume outlives its plugin, so plugin_id is no foreign key.
CREATE TABLE volumes (
  namespace TEXT NOT NULL REFERENCES namespaces (name),
  id TEXT NOT NULL CHECK (id <> ''),
  name TEXT NOT NULL,
  plugin_id TEXT NOT NULL CHECK (plugin_id <> ''),
  external_id TEXT NOT NULL,
  clone_id TEXT NOT NULL,
  snapshot_id TEXT NOT NULL,
  capacity INTEGER NOT NULL,
  requested_min INTEGER NOT NULL,
  requested_max INTEGER NOT NULL,
  access_mode TEXT NOT NULL,
  attachment_mode TEXT NOT NULL,
  resource_exhausted TEXT,
  create_time INTEGER NOT NULL,
  modify_time INTEGER NOT NULL,
  create_index INTEGER NOT NULL,
  modify_index INTEGER NOT NULL CHECK (modify_index >= create_index),
  -- The rest is JSON.
  topologies TEXT NOT NULL,
  requested_topologies TEXT NOT NULL,
  capabilities TEXT NOT NULL,
  mount_options TEXT NOT NULL,
  parameters TEXT NOT NULL,
  context TEXT NOT NULL,
  health TEXT NOT NULL,
  secrets TEXT NOT NULL,
  PRIMARY KEY (namespace, id)
) STRICT, WITHOUT ROWID;

CREATE INDEX volumes_by_plugin ON volumes (plugin_id, namespace, id);
