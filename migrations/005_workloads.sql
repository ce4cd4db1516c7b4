CREATE TABLE plugins (
  id TEXT PRIMARY KEY,
  record TEXT NOT NULL
) STRICT, WITHOUT ROWID;

CREATE TABLE claims (
  namespace TEXT NOT NULL,
  volume_id TEXT NOT NULL,
  allocation_id TEXT NOT NULL,
  node_id TEXT NOT NULL,
  mode TEXT NOT NULL CHECK (mode IN ('read', 'write')),
  PRIMARY KEY (namespace, volume_id, allocation_id),
  FOREIGN KEY (namespace, volume_id) REFERENCES volumes (namespace, id)
) STRICT, WITHOUT ROWID;

CREATE INDEX claims_by_node ON claims (node_id);
