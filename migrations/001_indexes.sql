-- Nomad numbers its writes. This holds the number of the last write to each kind of record.
CREATE TABLE last_writes (
  kind TEXT PRIMARY KEY,
  write_index INTEGER NOT NULL CHECK (write_index > 0)
) STRICT, WITHOUT ROWID;
