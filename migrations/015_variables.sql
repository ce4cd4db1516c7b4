-- A variable may lie in a namespace that does not exist, as on Nomad.
CREATE TABLE variables (
  namespace TEXT NOT NULL,
  path TEXT NOT NULL CHECK (path <> ''),
  record TEXT NOT NULL,
  items TEXT NOT NULL,
  PRIMARY KEY (namespace, path)
) STRICT;

-- Tells a task that once had its variable from one that has waited for it from the start.
CREATE TABLE deleted_variables (
  namespace TEXT NOT NULL,
  path TEXT NOT NULL,
  delete_index INTEGER NOT NULL,
  PRIMARY KEY (namespace, path)
) STRICT, WITHOUT ROWID;
