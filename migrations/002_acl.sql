CREATE TABLE namespaces (
  name TEXT PRIMARY KEY,
  description TEXT NOT NULL,
  meta TEXT NOT NULL CHECK (json_valid(meta)),
  capabilities TEXT NOT NULL CHECK (json_valid(capabilities)),
  create_index INTEGER NOT NULL,
  modify_index INTEGER NOT NULL
) STRICT, WITHOUT ROWID;

CREATE TABLE acl_policies (
  name TEXT PRIMARY KEY,
  description TEXT NOT NULL,
  rules TEXT NOT NULL,
  workload TEXT NOT NULL CHECK (json_valid(workload)),
  create_index INTEGER NOT NULL,
  modify_index INTEGER NOT NULL
) STRICT;

-- Links to policies and roles are lists, not foreign keys: on Nomad they keep their order and outlive their target.
CREATE TABLE acl_roles (
  id TEXT PRIMARY KEY,
  name TEXT NOT NULL UNIQUE,
  description TEXT NOT NULL,
  policies TEXT NOT NULL CHECK (json_valid(policies)),
  create_index INTEGER NOT NULL,
  modify_index INTEGER NOT NULL
) STRICT, WITHOUT ROWID;

CREATE TABLE acl_tokens (
  accessor TEXT PRIMARY KEY COLLATE NOCASE,
  secret TEXT NOT NULL UNIQUE COLLATE NOCASE,
  name TEXT NOT NULL,
  type TEXT NOT NULL CHECK (type IN ('client', 'management')),
  policies TEXT NOT NULL CHECK (json_valid(policies)),
  role_ids TEXT NOT NULL CHECK (json_valid(role_ids)),
  global INTEGER NOT NULL CHECK (global IN (0, 1)),
  create_time TEXT NOT NULL,
  expiration_time TEXT,
  expiration_ttl INTEGER NOT NULL CHECK (expiration_ttl >= 0),
  node TEXT,
  create_index INTEGER NOT NULL,
  modify_index INTEGER NOT NULL
) STRICT, WITHOUT ROWID;

CREATE INDEX acl_tokens_by_age ON acl_tokens (create_index, accessor);

-- Has a row once ACLs are bootstrapped, even after the bootstrap token is deleted.
CREATE TABLE acl_bootstrap (
  write_index INTEGER PRIMARY KEY
) STRICT;
