-- How much of each resource the allocations that have not ended take on each node. `job_key` took some of it last.
CREATE TABLE node_usage (
  resource TEXT NOT NULL,
  node_id TEXT NOT NULL,
  amount INTEGER NOT NULL,
  job_key TEXT NOT NULL,
  PRIMARY KEY (resource, node_id)
) STRICT, WITHOUT ROWID;

-- An allocation from before gets the sum of its tasks, and its ports, all on the node's one address.
CREATE TEMP TABLE placed AS
SELECT allocations.id, node_id, task_group.value AS spec
FROM allocations
JOIN job_versions ON (job_versions.namespace, job_versions.job_id, version) = (allocations.namespace, allocations.job_id, job_version)
JOIN json_each(job_versions.record, '$.TaskGroups') AS task_group ON task_group.value ->> 'Name' = allocations.task_group;

CREATE TEMP TABLE ports AS
SELECT placed.id, port.value AS port, port.path GLOB '*DynamicPorts' AS is_dynamic,
  iif(port.path GLOB '*DynamicPorts', 20000 + row_number() OVER (PARTITION BY node_id) % 12001, coalesce(port.value ->> 'Value', 0)) AS number,
  iif(port.path GLOB '$.Tasks*', spec ->> (substr(port.path, 1, instr(port.path, '.Resources')) || 'Name'), NULL) AS task
FROM placed, json_tree(spec) AS port
WHERE port.path GLOB '$.Networks[[]0].*Ports' OR port.path GLOB '$.Tasks[[]*].Resources.Networks[[]0].*Ports' AND port.path NOT GLOB '*Config*';

CREATE INDEX temp.ports_by_allocation ON ports (id);

UPDATE allocations SET record = json_set(record, '$.reservation', json_object(
  'cpu', (SELECT sum(value ->> '$.Resources.CPU') FROM json_each(spec, '$.Tasks')),
  'memory', (SELECT sum(value ->> '$.Resources.MemoryMB') FROM json_each(spec, '$.Tasks')),
  'disk', spec ->> '$.EphemeralDisk.SizeMB',
  'address', '127.0.0.1',
  'ports', (SELECT json_group_array(json_patch('{}', json_object(
    'label', coalesce(port ->> 'Label', ''),
    'value', number,
    'to', iif(is_dynamic AND port ->> 'To' = -1, number, coalesce(port ->> 'To', 0)),
    'hostNetwork', port ->> 'HostNetwork',
    'address', '127.0.0.1',
    'isDynamic', json(iif(is_dynamic, 'true', 'false')),
    'ignoresCollision', port -> 'IgnoreCollision',
    'task', task
  ))) FROM ports WHERE ports.id = allocations.id)
))
FROM placed WHERE placed.id = allocations.id;

INSERT INTO node_usage (resource, node_id, amount, job_key)
WITH running AS (SELECT *, namespace || '.' || job_id AS job_key FROM allocations WHERE record ->> 'clientStatus' IN ('pending', 'running'))
SELECT resource, node_id, sum(amount), max(job_key) FROM (
  SELECT key AS resource, node_id, value AS amount, job_key
  FROM running, json_each(record, '$.reservation') WHERE key IN ('cpu', 'memory', 'disk') AND value > 0
  UNION ALL SELECT 'group ' || json_array(namespace, job_id, task_group), node_id, 1, job_key FROM running
  UNION ALL SELECT 'port 127.0.0.1 ' || number, node_id, 1, job_key FROM running JOIN ports USING (id)
  UNION ALL SELECT 'ports 127.0.0.1', node_id, 1, job_key FROM running JOIN ports USING (id) WHERE number BETWEEN 20000 AND 32000
) GROUP BY resource, node_id;

DROP TABLE placed;
DROP TABLE ports;

CREATE TABLE services (
  namespace TEXT NOT NULL,
  id TEXT NOT NULL,
  name TEXT NOT NULL,
  job_id TEXT NOT NULL,
  allocation_id TEXT NOT NULL,
  record TEXT NOT NULL,
  PRIMARY KEY (namespace, id)
) STRICT;

CREATE INDEX services_by_name ON services (namespace, name, id);
CREATE INDEX services_by_job ON services (namespace, job_id, id);
CREATE INDEX services_by_allocation ON services (allocation_id, id);

-- Allocations from before register their services when the file is opened.
INSERT INTO work (subject, kind, state, due_at) SELECT id, 'services', 'scheduled', 0 FROM allocations WHERE is_live;

-- What tasks write to their logs, by a hash of it.
CREATE TABLE outputs (
  id TEXT PRIMARY KEY,
  record TEXT NOT NULL
) STRICT;
