-- The descent of the data on disks and snapshots, and the hazards that it shows. Nomad knows nothing of these tables.

CREATE TABLE contents (
  plugin TEXT NOT NULL,
  kind TEXT NOT NULL CHECK (kind IN ('disk', 'snapshot')),
  id TEXT NOT NULL,
  version_id INTEGER,
  record TEXT NOT NULL,
  UNIQUE (plugin, kind, id)
) STRICT;

CREATE INDEX contents_by_version ON contents (version_id) WHERE version_id IS NOT NULL;

-- A version is kept while a disk or a snapshot holds it, or a version that descends from it.
CREATE TABLE data_versions (
  id INTEGER PRIMARY KEY,
  parent_id INTEGER,
  record TEXT NOT NULL
) STRICT;

CREATE INDEX data_versions_by_parent ON data_versions (parent_id) WHERE parent_id IS NOT NULL;

-- A row counts only while its claim is mounted, since a node that goes down unpublishes nothing.
CREATE TABLE writable_mounts (
  plugin TEXT NOT NULL,
  disk TEXT NOT NULL,
  namespace TEXT NOT NULL,
  volume_id TEXT NOT NULL,
  allocation_id TEXT NOT NULL,
  node_id TEXT NOT NULL,
  PRIMARY KEY (plugin, disk, namespace, volume_id, allocation_id)
) STRICT, WITHOUT ROWID;

CREATE TABLE hazards (record TEXT NOT NULL) STRICT;

-- Of an older file's past nothing is known, so only the disks that have a writer now hold data.
CREATE TEMP TABLE named AS
SELECT plugin_id AS plugin, iif(external_id = '', id, external_id) AS disk, namespace, id,
  json_object('namespace', namespace, 'id', id) AS volume
FROM volumes;
CREATE INDEX temp.named_by_disk ON named (plugin, disk);

INSERT INTO writable_mounts
SELECT plugin, disk, c.namespace, volume_id, allocation_id, c.node_id
FROM named n
JOIN claims c ON (c.namespace, c.volume_id) = (n.namespace, n.id)
JOIN allocations a ON a.id = allocation_id
WHERE mode = 'write' AND a.record ->> 'clientStatus' = 'running';

INSERT INTO data_versions (id, record)
SELECT n.rowid, json_object('id', n.rowid, 'volume', json(volume), 'isLatest', json('true'))
FROM named n JOIN writable_mounts w USING (plugin, disk, namespace)
WHERE n.id = w.volume_id GROUP BY plugin, disk;

INSERT INTO contents
SELECT plugin, kind, id, version_id, json_patch('{}', json_object(
  'plugin', plugin, 'kind', kind, 'id', id, 'name', nullif(name, ''), 'isCreated', json(iif(is_created, 'true', 'false')),
  'volume', json((SELECT volume FROM named n WHERE (n.plugin, n.disk) = (stored.plugin, stored.disk))),
  'source', json(source), 'versionId', version_id, 'isWrittenHere', json(iif(version_id IS NULL, NULL, 'true'))
))
FROM (
  SELECT plugin, kind, id, disk, max(name) AS name, max(is_created) AS is_created, max(source) AS source,
    (SELECT v.id FROM named n JOIN data_versions v ON v.id = n.rowid
     WHERE kind = 'disk' AND (n.plugin, n.disk) = (known.plugin, known.id)) AS version_id
  FROM (
    SELECT plugin, 'disk' AS kind, id, id AS disk, name, name <> '' OR id GLOB 'vol-*' AS is_created,
      CASE WHEN source_snapshot <> '' THEN json_object('kind', 'snapshot', 'id', source_snapshot)
        WHEN source_volume <> '' THEN json_object('kind', 'disk', 'id', source_volume) END AS source
    FROM sim_volumes
    UNION ALL SELECT plugin, 'snapshot', id, volume, name, TRUE, json_object('kind', 'disk', 'id', volume) FROM sim_snapshots
    UNION ALL SELECT plugin, iif(kind = 'volume', 'disk', kind), name, name, '', TRUE, NULL FROM remote_effects
      WHERE kind IN ('volume', 'snapshot')
    UNION ALL SELECT plugin, 'disk', disk, disk, '', FALSE, NULL FROM named
  ) AS known
  GROUP BY plugin, kind, id
) AS stored;

DROP TABLE named;
