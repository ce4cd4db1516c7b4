-- A summary counts unknown allocations, and a plan those that disconnect and reconnect.
UPDATE job_summaries SET record = replace(record, '"lost":', '"unknown":0,"lost":');
UPDATE evaluations SET record = replace(record, '"updates":{', '"updates":{"disconnect":0,"reconnect":0,');

-- A drain moves only allocations that have had their verdict, which those outside a deployment never got.
UPDATE allocations SET record = json_set(record, '$.deploymentStatus', json_object(
  'canary', json('false'),
  'healthy', json('true'),
  'time', record ->> 'modifyTime',
  'modifyIndex', record ->> 'modifyIndex'
))
WHERE is_live AND record ->> 'clientStatus' = 'running' AND record ->> 'jobType' IN ('service', 'system')
  AND record ->> 'deploymentId' IS NULL;
