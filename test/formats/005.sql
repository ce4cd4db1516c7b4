-- A dump of a database of format 5. Never edit it: each later version must open it whole.
PRAGMA foreign_keys = OFF;
PRAGMA application_id = 1313035081;
PRAGMA user_version = 5;
BEGIN TRANSACTION;
CREATE TABLE acl_bootstrap (
  write_index INTEGER PRIMARY KEY
) STRICT;
INSERT INTO "acl_bootstrap" VALUES(2);
CREATE TABLE acl_policies (
  name TEXT PRIMARY KEY,
  description TEXT NOT NULL,
  rules TEXT NOT NULL,
  workload TEXT NOT NULL CHECK (json_valid(workload)),
  create_index INTEGER NOT NULL,
  modify_index INTEGER NOT NULL
) STRICT;
INSERT INTO "acl_policies" VALUES('reader','','namespace "apps" { policy = "read" }','null',6,6);
CREATE TABLE acl_roles (
  id TEXT PRIMARY KEY,
  name TEXT NOT NULL UNIQUE,
  description TEXT NOT NULL,
  policies TEXT NOT NULL CHECK (json_valid(policies)),
  create_index INTEGER NOT NULL,
  modify_index INTEGER NOT NULL
) STRICT, WITHOUT ROWID;
INSERT INTO "acl_roles" VALUES('4ccac017-abfa-868f-ae2f-0d5ac9c5f2cf','readers','','["reader"]',7,7);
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
INSERT INTO "acl_tokens" VALUES('27755725-3c44-d09e-7277-05f742d3551d','00000000-0000-4000-8000-000000000002','','client','null','["4ccac017-abfa-868f-ae2f-0d5ac9c5f2cf"]',0,'2025-01-01T00:00:00Z',NULL,0,NULL,8,8);
INSERT INTO "acl_tokens" VALUES('ccc06b16-70c1-9b67-4ccf-e764c6b8e563','00000000-0000-4000-8000-000000000001','Bootstrap Token','management','null','[]',1,'2025-01-01T00:00:00Z',NULL,0,NULL,2,2);
CREATE TABLE allocations (
  id TEXT PRIMARY KEY,
  namespace TEXT NOT NULL,
  job_id TEXT NOT NULL,
  job_version INTEGER NOT NULL,
  task_group TEXT NOT NULL,
  node_id TEXT NOT NULL,
  is_wanted INTEGER NOT NULL,
  is_live INTEGER NOT NULL,
  create_index INTEGER NOT NULL,
  duty TEXT CHECK (duty IN ('start', 'starting', 'wait', 'retry', 'stop')),
  retry_at INTEGER,
  record TEXT NOT NULL,
  FOREIGN KEY (namespace, job_id) REFERENCES jobs (namespace, id) DEFERRABLE INITIALLY DEFERRED
) STRICT;
INSERT INTO "allocations" VALUES('98290a25-8389-4163-2d30-597a86a9fc13','default','plugin-sim-monolith',0,'csi','43880b2d-c2ee-ed00-00b8-44c99228009b',0,0,11,NULL,NULL,'{"id":"98290a25-8389-4163-2d30-597a86a9fc13","namespace":"default","jobId":"plugin-sim-monolith","jobType":"system","jobVersion":0,"group":"csi","index":0,"nodeId":"43880b2d-c2ee-ed00-00b8-44c99228009b","nodeName":"node-1","evalId":"7f9afdb3-11ed-e055-d8d9-c532e5efd6c1","volumeIds":[],"desiredStatus":"stop","desiredDescription":"alloc is being updated due to job update","clientStatus":"complete","clientDescription":"All tasks have completed","transition":{},"tasks":[{"name":"plugin","state":"dead","failed":false,"startedAt":1735689600000,"finishedAt":1735689600000,"events":[{"type":"Received","time":1735689600000},{"type":"Task Setup","time":1735689600000},{"type":"Started","time":1735689600000},{"type":"Plugin became healthy","message":"plugin: sim","time":1735689600000},{"type":"Killing","timeout":5000000000,"time":1735689600000},{"type":"Terminated","signal":2,"time":1735689600000},{"type":"Killed","time":1735689600000}]}],"previousId":"","nextId":"cc3cec6a-401a-e65c-6a74-cad9460c466b","followupEvalId":"","reschedules":[],"metrics":{"pool":"","available":{"dc1":1},"evaluated":1,"filtered":{},"coalesced":0},"createTime":1735689600000,"modifyTime":1735689600000,"createIndex":11,"modifyIndex":18,"allocModifyIndex":16}');
INSERT INTO "allocations" VALUES('cc3cec6a-401a-e65c-6a74-cad9460c466b','default','plugin-sim-monolith',1,'csi','43880b2d-c2ee-ed00-00b8-44c99228009b',1,1,16,NULL,NULL,'{"id":"cc3cec6a-401a-e65c-6a74-cad9460c466b","namespace":"default","jobId":"plugin-sim-monolith","jobType":"system","jobVersion":1,"group":"csi","index":0,"nodeId":"43880b2d-c2ee-ed00-00b8-44c99228009b","nodeName":"node-1","evalId":"c84a3918-c81f-06b7-64e3-fbf6858b38cb","volumeIds":[],"desiredStatus":"run","desiredDescription":"","clientStatus":"running","clientDescription":"Tasks are running","transition":{},"tasks":[{"name":"plugin","state":"running","failed":false,"startedAt":1735689600000,"finishedAt":null,"events":[{"type":"Received","time":1735689600000},{"type":"Task Setup","time":1735689600000},{"type":"Started","time":1735689600000},{"type":"Plugin became healthy","message":"plugin: sim","time":1735689600000}]}],"previousId":"98290a25-8389-4163-2d30-597a86a9fc13","nextId":"","followupEvalId":"","reschedules":[],"metrics":{"pool":"","available":{"dc1":1},"evaluated":1,"filtered":{},"coalesced":0},"createTime":1735689600000,"modifyTime":1735689600000,"createIndex":16,"modifyIndex":19,"allocModifyIndex":16}');
INSERT INTO "allocations" VALUES('f6795e67-756c-25bc-1766-030112ef9104','default','holder',0,'app','43880b2d-c2ee-ed00-00b8-44c99228009b',1,1,24,NULL,NULL,'{"id":"f6795e67-756c-25bc-1766-030112ef9104","namespace":"default","jobId":"holder","jobType":"service","jobVersion":0,"group":"app","index":0,"nodeId":"43880b2d-c2ee-ed00-00b8-44c99228009b","nodeName":"node-1","evalId":"58ee1c6a-0d40-daaa-039a-f771beca8657","volumeIds":["db"],"desiredStatus":"run","desiredDescription":"","clientStatus":"running","clientDescription":"Tasks are running","transition":{},"tasks":[{"name":"sleep","state":"running","failed":false,"startedAt":1735689600000,"finishedAt":null,"events":[{"type":"Received","time":1735689600000},{"type":"Task Setup","time":1735689600000},{"type":"Started","time":1735689600000}]}],"previousId":"","nextId":"","followupEvalId":"","reschedules":[],"metrics":{"pool":"default","available":{"dc1":1},"evaluated":1,"filtered":{},"coalesced":0},"createTime":1735689600000,"modifyTime":1735689600000,"createIndex":24,"modifyIndex":27,"allocModifyIndex":24}');
CREATE TABLE claims (
  namespace TEXT NOT NULL,
  volume_id TEXT NOT NULL,
  allocation_id TEXT NOT NULL,
  plugin_id TEXT NOT NULL,
  node_id TEXT NOT NULL,
  mode TEXT NOT NULL CHECK (mode IN ('read', 'write')),
  state TEXT NOT NULL CHECK (state IN ('held', 'released', 'unpublishing', 'stuck')),
  retry_at INTEGER,
  record TEXT NOT NULL,
  PRIMARY KEY (allocation_id, volume_id),
  FOREIGN KEY (namespace, volume_id) REFERENCES volumes (namespace, id) DEFERRABLE INITIALLY DEFERRED
) STRICT;
INSERT INTO "claims" VALUES('default','db','f6795e67-756c-25bc-1766-030112ef9104','sim','43880b2d-c2ee-ed00-00b8-44c99228009b','write','held',NULL,'{"namespace":"default","volumeId":"db","allocationId":"f6795e67-756c-25bc-1766-030112ef9104","pluginId":"sim","nodeId":"43880b2d-c2ee-ed00-00b8-44c99228009b","nodeName":"node-1","externalNodeId":"node-1","mode":"write","uses":[{"accessMode":"single-node-writer","attachmentMode":"file-system","readOnly":false}],"directory":{"inPlugin":"/local/csi","onNode":"/var/lib/nomad/client/csi/monolith/sim"},"state":"held","attached":true,"mounted":true}');
CREATE TABLE evaluations (
  id TEXT PRIMARY KEY,
  namespace TEXT NOT NULL,
  job_id TEXT NOT NULL,
  status TEXT NOT NULL CHECK (status IN ('pending', 'blocked', 'complete', 'canceled')),
  priority INTEGER NOT NULL,
  wait_until INTEGER NOT NULL,
  create_index INTEGER NOT NULL,
  record TEXT NOT NULL
) STRICT;
INSERT INTO "evaluations" VALUES('30f9d41a-375c-78fc-7333-05e2bbeff3fe','default','plugin-sim-monolith','complete',50,0,3,'{"id":"30f9d41a-375c-78fc-7333-05e2bbeff3fe","namespace":"default","jobId":"plugin-sim-monolith","type":"system","priority":50,"triggeredBy":"job-register","status":"complete","createTime":1735689600000,"modifyTime":1735689600000,"createIndex":3,"modifyIndex":4,"jobModifyIndex":3,"snapshotIndex":3,"outcomes":[{"group":"csi","updates":{"place":0,"stop":0,"migrate":0,"inPlace":0,"destructive":0,"ignore":0,"rescheduleLater":0},"queued":0}]}');
INSERT INTO "evaluations" VALUES('7f9afdb3-11ed-e055-d8d9-c532e5efd6c1','default','plugin-sim-monolith','complete',50,0,10,'{"id":"7f9afdb3-11ed-e055-d8d9-c532e5efd6c1","namespace":"default","jobId":"plugin-sim-monolith","type":"system","priority":50,"triggeredBy":"node-update","status":"complete","createTime":1735689600000,"modifyTime":1735689600000,"createIndex":10,"modifyIndex":12,"nodeId":"43880b2d-c2ee-ed00-00b8-44c99228009b","nodeModifyIndex":9,"snapshotIndex":10,"outcomes":[{"group":"csi","updates":{"place":1,"stop":0,"migrate":0,"inPlace":0,"destructive":0,"ignore":0,"rescheduleLater":0},"queued":0}]}');
INSERT INTO "evaluations" VALUES('c84a3918-c81f-06b7-64e3-fbf6858b38cb','default','plugin-sim-monolith','complete',50,0,15,'{"id":"c84a3918-c81f-06b7-64e3-fbf6858b38cb","namespace":"default","jobId":"plugin-sim-monolith","type":"system","priority":50,"triggeredBy":"job-register","status":"complete","createTime":1735689600000,"modifyTime":1735689600000,"createIndex":15,"modifyIndex":17,"jobModifyIndex":15,"snapshotIndex":15,"outcomes":[{"group":"csi","updates":{"place":1,"stop":0,"migrate":0,"inPlace":0,"destructive":1,"ignore":0,"rescheduleLater":0},"queued":0}]}');
INSERT INTO "evaluations" VALUES('58ee1c6a-0d40-daaa-039a-f771beca8657','default','holder','complete',50,0,23,'{"id":"58ee1c6a-0d40-daaa-039a-f771beca8657","namespace":"default","jobId":"holder","type":"service","priority":50,"triggeredBy":"job-register","status":"complete","createTime":1735689600000,"modifyTime":1735689600000,"createIndex":23,"modifyIndex":25,"jobModifyIndex":23,"snapshotIndex":23,"outcomes":[{"group":"app","updates":{"place":1,"stop":0,"migrate":0,"inPlace":0,"destructive":0,"ignore":0,"rescheduleLater":0},"queued":0}]}');
INSERT INTO "evaluations" VALUES('515f6c1e-b38e-3788-6c2d-edf7863f354f','default','next','complete',50,0,29,'{"id":"515f6c1e-b38e-3788-6c2d-edf7863f354f","namespace":"default","jobId":"next","type":"service","priority":50,"triggeredBy":"job-register","status":"complete","createTime":1735689600000,"modifyTime":1735689600000,"createIndex":29,"modifyIndex":30,"jobModifyIndex":29,"snapshotIndex":29,"outcomes":[{"group":"app","updates":{"place":1,"stop":0,"migrate":0,"inPlace":0,"destructive":0,"ignore":0,"rescheduleLater":0},"queued":1,"failure":{"pool":"default","available":{"dc1":1},"evaluated":1,"filtered":{"CSI volume db has exhausted its available writer claims":1},"coalesced":0}}],"hint":"Allocation f6795e67-756c-25bc-1766-030112ef9104 holds \"db\" on node-1. Stop its job, or DELETE /_mock/claims/f6795e67-756c-25bc-1766-030112ef9104.","blockedEval":"7a222753-1c32-ade0-36ab-2338eb042868"}');
INSERT INTO "evaluations" VALUES('7a222753-1c32-ade0-36ab-2338eb042868','default','next','blocked',50,0,30,'{"id":"7a222753-1c32-ade0-36ab-2338eb042868","namespace":"default","jobId":"next","type":"service","priority":50,"triggeredBy":"queued-allocs","status":"blocked","createTime":1735689600000,"modifyTime":1735689600000,"createIndex":30,"modifyIndex":30,"outcomes":[{"group":"app","updates":{"place":1,"stop":0,"migrate":0,"inPlace":0,"destructive":0,"ignore":0,"rescheduleLater":0},"queued":1,"failure":{"pool":"default","available":{"dc1":1},"evaluated":1,"filtered":{"CSI volume db has exhausted its available writer claims":1},"coalesced":0}}],"hint":"Allocation f6795e67-756c-25bc-1766-030112ef9104 holds \"db\" on node-1. Stop its job, or DELETE /_mock/claims/f6795e67-756c-25bc-1766-030112ef9104.","statusDescription":"created to place remaining allocations","previousEval":"515f6c1e-b38e-3788-6c2d-edf7863f354f","jobModifyIndex":29,"snapshotIndex":29,"escapesClass":false}');
CREATE TABLE job_summaries (
  namespace TEXT NOT NULL,
  job_id TEXT NOT NULL,
  record TEXT NOT NULL,
  PRIMARY KEY (namespace, job_id),
  FOREIGN KEY (namespace, job_id) REFERENCES jobs (namespace, id) ON DELETE CASCADE
) STRICT, WITHOUT ROWID;
INSERT INTO "job_summaries" VALUES('default','holder','{"namespace":"default","jobId":"holder","groups":[{"group":"app","queued":0,"pending":0,"running":1,"complete":0,"failed":0,"lost":0}],"createIndex":23,"modifyIndex":27}');
INSERT INTO "job_summaries" VALUES('default','next','{"namespace":"default","jobId":"next","groups":[{"group":"app","queued":1,"pending":0,"running":0,"complete":0,"failed":0,"lost":0}],"createIndex":29,"modifyIndex":30}');
INSERT INTO "job_summaries" VALUES('default','plugin-sim-monolith','{"namespace":"default","jobId":"plugin-sim-monolith","groups":[{"group":"csi","queued":0,"pending":0,"running":1,"complete":1,"failed":0,"lost":0}],"createIndex":3,"modifyIndex":19}');
CREATE TABLE job_versions (
  namespace TEXT NOT NULL,
  job_id TEXT NOT NULL,
  version INTEGER NOT NULL CHECK (version >= 0),
  submit_time INTEGER NOT NULL,
  record TEXT NOT NULL,
  submission TEXT,
  PRIMARY KEY (namespace, job_id, version),
  FOREIGN KEY (namespace, job_id) REFERENCES jobs (namespace, id) ON DELETE CASCADE
) STRICT;
INSERT INTO "job_versions" VALUES('default','plugin-sim-monolith',0,1735689600000000000,'{"Affinities":null,"AllAtOnce":false,"Constraints":null,"ConsulNamespace":"","CreateIndex":3,"Datacenters":["*"],"DispatchIdempotencyToken":"","Dispatched":false,"ID":"plugin-sim-monolith","JobModifyIndex":3,"Meta":null,"ModifyIndex":3,"Multiregion":null,"Name":"plugin-sim-monolith","Namespace":"default","NodePool":"default","NomadTokenID":"","ParameterizedJob":null,"ParentID":"","Payload":null,"Periodic":null,"Priority":50,"Region":"global","Spreads":null,"Stable":false,"Status":"running","StatusDescription":"","Stop":false,"SubmitTime":0,"TaskGroups":[{"Affinities":null,"Constraints":null,"Consul":null,"Count":1,"Disconnect":null,"EphemeralDisk":{"Migrate":false,"SizeMB":300,"Sticky":false},"MaxClientDisconnect":null,"Meta":null,"Migrate":null,"Name":"csi","Networks":null,"PreventRescheduleOnLost":false,"ReschedulePolicy":null,"RestartPolicy":{"Attempts":2,"Delay":15000000000,"Interval":1800000000000,"Mode":"fail","RenderTemplates":false},"Scaling":null,"Services":null,"ShutdownDelay":null,"Spreads":null,"StopAfterClientDisconnect":null,"Tasks":[{"Actions":null,"Affinities":null,"Artifacts":null,"CSIPluginConfig":{"HealthTimeout":30000000000,"ID":"sim","MountDir":"/csi","StagePublishBaseDir":"/local/csi","Type":"monolith"},"Config":{"command":"csi-sim"},"Constraints":null,"Consul":null,"DispatchPayload":null,"Driver":"raw_exec","Env":{"CSI_SIM":"{}","CSI_NODE":"${node.unique.name}","CSI_DIR":"monolith/sim"},"Identities":null,"Identity":{"Audience":["nomadproject.io"],"ChangeMode":"","ChangeSignal":"","Env":false,"File":false,"Filepath":"","Name":"default","ServiceName":"","TTL":0},"KillSignal":"","KillTimeout":5000000000,"Kind":"","Leader":false,"Lifecycle":null,"LogConfig":{"Disabled":false,"MaxFileSizeMB":10,"MaxFiles":10},"Meta":null,"Name":"plugin","Resources":{"CPU":20,"Cores":0,"Devices":null,"DiskMB":0,"IOPS":0,"MemoryMB":256,"MemoryMaxMB":0,"NUMA":null,"Networks":null,"SecretsMB":0},"RestartPolicy":{"Attempts":2,"Delay":15000000000,"Interval":1800000000000,"Mode":"fail","RenderTemplates":false},"ScalingPolicies":null,"Schedule":null,"Secrets":null,"Services":null,"ShutdownDelay":0,"Templates":null,"User":"","Vault":null,"VolumeMounts":null}],"Update":{"AutoPromote":false,"AutoRevert":false,"Canary":0,"HealthCheck":"checks","HealthyDeadline":300000000000,"MaxParallel":1,"MinHealthyTime":10000000000,"ProgressDeadline":600000000000,"Stagger":30000000000},"Volumes":null}],"Type":"system","UI":null,"Update":{"AutoPromote":false,"AutoRevert":false,"Canary":0,"HealthCheck":"","HealthyDeadline":0,"MaxParallel":1,"MinHealthyTime":0,"ProgressDeadline":0,"Stagger":30000000000},"VaultNamespace":"","Version":0,"VersionTag":null}',NULL);
INSERT INTO "job_versions" VALUES('default','plugin-sim-monolith',1,1735689600000000000,'{"Affinities":null,"AllAtOnce":false,"Constraints":null,"ConsulNamespace":"","CreateIndex":3,"Datacenters":["*"],"DispatchIdempotencyToken":"","Dispatched":false,"ID":"plugin-sim-monolith","JobModifyIndex":15,"Meta":null,"ModifyIndex":15,"Multiregion":null,"Name":"plugin-sim-monolith","Namespace":"default","NodePool":"default","NomadTokenID":"","ParameterizedJob":null,"ParentID":"","Payload":null,"Periodic":null,"Priority":50,"Region":"global","Spreads":null,"Stable":false,"Status":"running","StatusDescription":"","Stop":false,"SubmitTime":0,"TaskGroups":[{"Affinities":null,"Constraints":null,"Consul":null,"Count":1,"Disconnect":null,"EphemeralDisk":{"Migrate":false,"SizeMB":300,"Sticky":false},"MaxClientDisconnect":null,"Meta":null,"Migrate":null,"Name":"csi","Networks":null,"PreventRescheduleOnLost":false,"ReschedulePolicy":null,"RestartPolicy":{"Attempts":2,"Delay":15000000000,"Interval":1800000000000,"Mode":"fail","RenderTemplates":false},"Scaling":null,"Services":null,"ShutdownDelay":null,"Spreads":null,"StopAfterClientDisconnect":null,"Tasks":[{"Actions":null,"Affinities":null,"Artifacts":null,"CSIPluginConfig":{"HealthTimeout":30000000000,"ID":"sim","MountDir":"/csi","StagePublishBaseDir":"/local/csi","Type":"monolith"},"Config":{"command":"csi-sim"},"Constraints":null,"Consul":null,"DispatchPayload":null,"Driver":"raw_exec","Env":{"CSI_SIM":"{\"requiredSecrets\":{\"key\":\"value\"},\"topology\":{\"zone\":\"a\"}}","CSI_NODE":"${node.unique.name}","CSI_DIR":"monolith/sim"},"Identities":null,"Identity":{"Audience":["nomadproject.io"],"ChangeMode":"","ChangeSignal":"","Env":false,"File":false,"Filepath":"","Name":"default","ServiceName":"","TTL":0},"KillSignal":"","KillTimeout":5000000000,"Kind":"","Leader":false,"Lifecycle":null,"LogConfig":{"Disabled":false,"MaxFileSizeMB":10,"MaxFiles":10},"Meta":null,"Name":"plugin","Resources":{"CPU":20,"Cores":0,"Devices":null,"DiskMB":0,"IOPS":0,"MemoryMB":256,"MemoryMaxMB":0,"NUMA":null,"Networks":null,"SecretsMB":0},"RestartPolicy":{"Attempts":2,"Delay":15000000000,"Interval":1800000000000,"Mode":"fail","RenderTemplates":false},"ScalingPolicies":null,"Schedule":null,"Secrets":null,"Services":null,"ShutdownDelay":0,"Templates":null,"User":"","Vault":null,"VolumeMounts":null}],"Update":{"AutoPromote":false,"AutoRevert":false,"Canary":0,"HealthCheck":"checks","HealthyDeadline":300000000000,"MaxParallel":1,"MinHealthyTime":10000000000,"ProgressDeadline":600000000000,"Stagger":30000000000},"Volumes":null}],"Type":"system","UI":null,"Update":{"AutoPromote":false,"AutoRevert":false,"Canary":0,"HealthCheck":"","HealthyDeadline":0,"MaxParallel":1,"MinHealthyTime":0,"ProgressDeadline":0,"Stagger":30000000000},"VaultNamespace":"","Version":1,"VersionTag":null}',NULL);
INSERT INTO "job_versions" VALUES('default','holder',0,1735689600000000000,'{"Affinities":null,"AllAtOnce":false,"Constraints":null,"ConsulNamespace":"","CreateIndex":23,"Datacenters":["*"],"DispatchIdempotencyToken":"","Dispatched":false,"ID":"holder","JobModifyIndex":23,"Meta":null,"ModifyIndex":23,"Multiregion":null,"Name":"holder","Namespace":"default","NodePool":"default","NomadTokenID":"ccc06b16-70c1-9b67-4ccf-e764c6b8e563","ParameterizedJob":null,"ParentID":"","Payload":null,"Periodic":null,"Priority":50,"Region":"global","Spreads":null,"Stable":false,"Status":"pending","StatusDescription":"","Stop":false,"SubmitTime":0,"TaskGroups":[{"Affinities":null,"Constraints":null,"Consul":null,"Count":1,"Disconnect":null,"EphemeralDisk":{"Migrate":false,"SizeMB":300,"Sticky":false},"MaxClientDisconnect":null,"Meta":null,"Migrate":{"HealthCheck":"checks","HealthyDeadline":300000000000,"MaxParallel":1,"MinHealthyTime":10000000000},"Name":"app","Networks":null,"PreventRescheduleOnLost":false,"ReschedulePolicy":{"Attempts":0,"Delay":30000000000,"DelayFunction":"exponential","Interval":0,"MaxDelay":3600000000000,"Unlimited":true},"RestartPolicy":{"Attempts":2,"Delay":15000000000,"Interval":1800000000000,"Mode":"fail","RenderTemplates":false},"Scaling":null,"Services":null,"ShutdownDelay":null,"Spreads":null,"StopAfterClientDisconnect":null,"Tasks":[{"Actions":null,"Affinities":null,"Artifacts":null,"CSIPluginConfig":null,"Config":{"command":"/bin/sleep","args":["3600"]},"Constraints":null,"Consul":null,"DispatchPayload":null,"Driver":"exec","Env":null,"Identities":null,"Identity":{"Audience":["nomadproject.io"],"ChangeMode":"","ChangeSignal":"","Env":false,"File":false,"Filepath":"","Name":"default","ServiceName":"","TTL":0},"KillSignal":"","KillTimeout":5000000000,"Kind":"","Leader":false,"Lifecycle":null,"LogConfig":{"Disabled":false,"MaxFileSizeMB":10,"MaxFiles":10},"Meta":null,"Name":"sleep","Resources":{"CPU":20,"Cores":0,"Devices":null,"DiskMB":0,"IOPS":0,"MemoryMB":32,"MemoryMaxMB":0,"NUMA":null,"Networks":null,"SecretsMB":0},"RestartPolicy":{"Attempts":2,"Delay":15000000000,"Interval":1800000000000,"Mode":"fail","RenderTemplates":false},"ScalingPolicies":null,"Schedule":null,"Secrets":null,"Services":null,"ShutdownDelay":0,"Templates":null,"User":"","Vault":null,"VolumeMounts":[{"Destination":"/data","PropagationMode":"private","ReadOnly":false,"SELinuxLabel":"","Volume":"data"}]}],"Update":{"AutoPromote":false,"AutoRevert":false,"Canary":0,"HealthCheck":"checks","HealthyDeadline":300000000000,"MaxParallel":0,"MinHealthyTime":10000000000,"ProgressDeadline":600000000000,"Stagger":30000000000},"Volumes":{"data":{"AccessMode":"single-node-writer","AttachmentMode":"file-system","MountOptions":null,"Name":"data","PerAlloc":false,"ReadOnly":false,"Source":"db","Sticky":false,"Type":"csi"}}}],"Type":"service","UI":null,"Update":{"AutoPromote":false,"AutoRevert":false,"Canary":0,"HealthCheck":"","HealthyDeadline":0,"MaxParallel":1,"MinHealthyTime":0,"ProgressDeadline":0,"Stagger":30000000000},"VaultNamespace":"","Version":0,"VersionTag":null}',NULL);
INSERT INTO "job_versions" VALUES('default','next',0,1735689600000000000,'{"Affinities":null,"AllAtOnce":false,"Constraints":null,"ConsulNamespace":"","CreateIndex":29,"Datacenters":["*"],"DispatchIdempotencyToken":"","Dispatched":false,"ID":"next","JobModifyIndex":29,"Meta":null,"ModifyIndex":29,"Multiregion":null,"Name":"next","Namespace":"default","NodePool":"default","NomadTokenID":"ccc06b16-70c1-9b67-4ccf-e764c6b8e563","ParameterizedJob":null,"ParentID":"","Payload":null,"Periodic":null,"Priority":50,"Region":"global","Spreads":null,"Stable":false,"Status":"pending","StatusDescription":"","Stop":false,"SubmitTime":0,"TaskGroups":[{"Affinities":null,"Constraints":null,"Consul":null,"Count":1,"Disconnect":null,"EphemeralDisk":{"Migrate":false,"SizeMB":300,"Sticky":false},"MaxClientDisconnect":null,"Meta":null,"Migrate":{"HealthCheck":"checks","HealthyDeadline":300000000000,"MaxParallel":1,"MinHealthyTime":10000000000},"Name":"app","Networks":null,"PreventRescheduleOnLost":false,"ReschedulePolicy":{"Attempts":0,"Delay":30000000000,"DelayFunction":"exponential","Interval":0,"MaxDelay":3600000000000,"Unlimited":true},"RestartPolicy":{"Attempts":2,"Delay":15000000000,"Interval":1800000000000,"Mode":"fail","RenderTemplates":false},"Scaling":null,"Services":null,"ShutdownDelay":null,"Spreads":null,"StopAfterClientDisconnect":null,"Tasks":[{"Actions":null,"Affinities":null,"Artifacts":null,"CSIPluginConfig":null,"Config":{"command":"/bin/sleep","args":["3600"]},"Constraints":null,"Consul":null,"DispatchPayload":null,"Driver":"exec","Env":null,"Identities":null,"Identity":{"Audience":["nomadproject.io"],"ChangeMode":"","ChangeSignal":"","Env":false,"File":false,"Filepath":"","Name":"default","ServiceName":"","TTL":0},"KillSignal":"","KillTimeout":5000000000,"Kind":"","Leader":false,"Lifecycle":null,"LogConfig":{"Disabled":false,"MaxFileSizeMB":10,"MaxFiles":10},"Meta":null,"Name":"sleep","Resources":{"CPU":20,"Cores":0,"Devices":null,"DiskMB":0,"IOPS":0,"MemoryMB":32,"MemoryMaxMB":0,"NUMA":null,"Networks":null,"SecretsMB":0},"RestartPolicy":{"Attempts":2,"Delay":15000000000,"Interval":1800000000000,"Mode":"fail","RenderTemplates":false},"ScalingPolicies":null,"Schedule":null,"Secrets":null,"Services":null,"ShutdownDelay":0,"Templates":null,"User":"","Vault":null,"VolumeMounts":[{"Destination":"/data","PropagationMode":"private","ReadOnly":false,"SELinuxLabel":"","Volume":"data"}]}],"Update":{"AutoPromote":false,"AutoRevert":false,"Canary":0,"HealthCheck":"checks","HealthyDeadline":300000000000,"MaxParallel":0,"MinHealthyTime":10000000000,"ProgressDeadline":600000000000,"Stagger":30000000000},"Volumes":{"data":{"AccessMode":"single-node-writer","AttachmentMode":"file-system","MountOptions":null,"Name":"data","PerAlloc":false,"ReadOnly":false,"Source":"db","Sticky":false,"Type":"csi"}}}],"Type":"service","UI":null,"Update":{"AutoPromote":false,"AutoRevert":false,"Canary":0,"HealthCheck":"","HealthyDeadline":0,"MaxParallel":1,"MinHealthyTime":0,"ProgressDeadline":0,"Stagger":30000000000},"VaultNamespace":"","Version":0,"VersionTag":null}',NULL);
CREATE TABLE jobs (
  namespace TEXT NOT NULL,
  id TEXT NOT NULL CHECK (id <> ''),
  type TEXT NOT NULL,
  status TEXT NOT NULL CHECK (status IN ('pending', 'running', 'dead')),
  submit_time INTEGER NOT NULL,
  record TEXT NOT NULL,
  PRIMARY KEY (namespace, id)
) STRICT;
INSERT INTO "jobs" VALUES('default','plugin-sim-monolith','system','running',1735689600000000000,'{"Affinities":null,"AllAtOnce":false,"Constraints":null,"ConsulNamespace":"","CreateIndex":3,"Datacenters":["*"],"DispatchIdempotencyToken":"","Dispatched":false,"ID":"plugin-sim-monolith","JobModifyIndex":15,"Meta":null,"ModifyIndex":15,"Multiregion":null,"Name":"plugin-sim-monolith","Namespace":"default","NodePool":"default","NomadTokenID":"","ParameterizedJob":null,"ParentID":"","Payload":null,"Periodic":null,"Priority":50,"Region":"global","Spreads":null,"Stable":false,"Status":"running","StatusDescription":"","Stop":false,"SubmitTime":0,"TaskGroups":[{"Affinities":null,"Constraints":null,"Consul":null,"Count":1,"Disconnect":null,"EphemeralDisk":{"Migrate":false,"SizeMB":300,"Sticky":false},"MaxClientDisconnect":null,"Meta":null,"Migrate":null,"Name":"csi","Networks":null,"PreventRescheduleOnLost":false,"ReschedulePolicy":null,"RestartPolicy":{"Attempts":2,"Delay":15000000000,"Interval":1800000000000,"Mode":"fail","RenderTemplates":false},"Scaling":null,"Services":null,"ShutdownDelay":null,"Spreads":null,"StopAfterClientDisconnect":null,"Tasks":[{"Actions":null,"Affinities":null,"Artifacts":null,"CSIPluginConfig":{"HealthTimeout":30000000000,"ID":"sim","MountDir":"/csi","StagePublishBaseDir":"/local/csi","Type":"monolith"},"Config":{"command":"csi-sim"},"Constraints":null,"Consul":null,"DispatchPayload":null,"Driver":"raw_exec","Env":{"CSI_SIM":"{\"requiredSecrets\":{\"key\":\"value\"},\"topology\":{\"zone\":\"a\"}}","CSI_NODE":"${node.unique.name}","CSI_DIR":"monolith/sim"},"Identities":null,"Identity":{"Audience":["nomadproject.io"],"ChangeMode":"","ChangeSignal":"","Env":false,"File":false,"Filepath":"","Name":"default","ServiceName":"","TTL":0},"KillSignal":"","KillTimeout":5000000000,"Kind":"","Leader":false,"Lifecycle":null,"LogConfig":{"Disabled":false,"MaxFileSizeMB":10,"MaxFiles":10},"Meta":null,"Name":"plugin","Resources":{"CPU":20,"Cores":0,"Devices":null,"DiskMB":0,"IOPS":0,"MemoryMB":256,"MemoryMaxMB":0,"NUMA":null,"Networks":null,"SecretsMB":0},"RestartPolicy":{"Attempts":2,"Delay":15000000000,"Interval":1800000000000,"Mode":"fail","RenderTemplates":false},"ScalingPolicies":null,"Schedule":null,"Secrets":null,"Services":null,"ShutdownDelay":0,"Templates":null,"User":"","Vault":null,"VolumeMounts":null}],"Update":{"AutoPromote":false,"AutoRevert":false,"Canary":0,"HealthCheck":"checks","HealthyDeadline":300000000000,"MaxParallel":1,"MinHealthyTime":10000000000,"ProgressDeadline":600000000000,"Stagger":30000000000},"Volumes":null}],"Type":"system","UI":null,"Update":{"AutoPromote":false,"AutoRevert":false,"Canary":0,"HealthCheck":"","HealthyDeadline":0,"MaxParallel":1,"MinHealthyTime":0,"ProgressDeadline":0,"Stagger":30000000000},"VaultNamespace":"","Version":1,"VersionTag":null}');
INSERT INTO "jobs" VALUES('default','holder','service','running',1735689600000000000,'{"Affinities":null,"AllAtOnce":false,"Constraints":null,"ConsulNamespace":"","CreateIndex":23,"Datacenters":["*"],"DispatchIdempotencyToken":"","Dispatched":false,"ID":"holder","JobModifyIndex":23,"Meta":null,"ModifyIndex":24,"Multiregion":null,"Name":"holder","Namespace":"default","NodePool":"default","NomadTokenID":"ccc06b16-70c1-9b67-4ccf-e764c6b8e563","ParameterizedJob":null,"ParentID":"","Payload":null,"Periodic":null,"Priority":50,"Region":"global","Spreads":null,"Stable":false,"Status":"running","StatusDescription":"","Stop":false,"SubmitTime":0,"TaskGroups":[{"Affinities":null,"Constraints":null,"Consul":null,"Count":1,"Disconnect":null,"EphemeralDisk":{"Migrate":false,"SizeMB":300,"Sticky":false},"MaxClientDisconnect":null,"Meta":null,"Migrate":{"HealthCheck":"checks","HealthyDeadline":300000000000,"MaxParallel":1,"MinHealthyTime":10000000000},"Name":"app","Networks":null,"PreventRescheduleOnLost":false,"ReschedulePolicy":{"Attempts":0,"Delay":30000000000,"DelayFunction":"exponential","Interval":0,"MaxDelay":3600000000000,"Unlimited":true},"RestartPolicy":{"Attempts":2,"Delay":15000000000,"Interval":1800000000000,"Mode":"fail","RenderTemplates":false},"Scaling":null,"Services":null,"ShutdownDelay":null,"Spreads":null,"StopAfterClientDisconnect":null,"Tasks":[{"Actions":null,"Affinities":null,"Artifacts":null,"CSIPluginConfig":null,"Config":{"command":"/bin/sleep","args":["3600"]},"Constraints":null,"Consul":null,"DispatchPayload":null,"Driver":"exec","Env":null,"Identities":null,"Identity":{"Audience":["nomadproject.io"],"ChangeMode":"","ChangeSignal":"","Env":false,"File":false,"Filepath":"","Name":"default","ServiceName":"","TTL":0},"KillSignal":"","KillTimeout":5000000000,"Kind":"","Leader":false,"Lifecycle":null,"LogConfig":{"Disabled":false,"MaxFileSizeMB":10,"MaxFiles":10},"Meta":null,"Name":"sleep","Resources":{"CPU":20,"Cores":0,"Devices":null,"DiskMB":0,"IOPS":0,"MemoryMB":32,"MemoryMaxMB":0,"NUMA":null,"Networks":null,"SecretsMB":0},"RestartPolicy":{"Attempts":2,"Delay":15000000000,"Interval":1800000000000,"Mode":"fail","RenderTemplates":false},"ScalingPolicies":null,"Schedule":null,"Secrets":null,"Services":null,"ShutdownDelay":0,"Templates":null,"User":"","Vault":null,"VolumeMounts":[{"Destination":"/data","PropagationMode":"private","ReadOnly":false,"SELinuxLabel":"","Volume":"data"}]}],"Update":{"AutoPromote":false,"AutoRevert":false,"Canary":0,"HealthCheck":"checks","HealthyDeadline":300000000000,"MaxParallel":0,"MinHealthyTime":10000000000,"ProgressDeadline":600000000000,"Stagger":30000000000},"Volumes":{"data":{"AccessMode":"single-node-writer","AttachmentMode":"file-system","MountOptions":null,"Name":"data","PerAlloc":false,"ReadOnly":false,"Source":"db","Sticky":false,"Type":"csi"}}}],"Type":"service","UI":null,"Update":{"AutoPromote":false,"AutoRevert":false,"Canary":0,"HealthCheck":"","HealthyDeadline":0,"MaxParallel":1,"MinHealthyTime":0,"ProgressDeadline":0,"Stagger":30000000000},"VaultNamespace":"","Version":0,"VersionTag":null}');
INSERT INTO "jobs" VALUES('default','next','service','pending',1735689600000000000,'{"Affinities":null,"AllAtOnce":false,"Constraints":null,"ConsulNamespace":"","CreateIndex":29,"Datacenters":["*"],"DispatchIdempotencyToken":"","Dispatched":false,"ID":"next","JobModifyIndex":29,"Meta":null,"ModifyIndex":29,"Multiregion":null,"Name":"next","Namespace":"default","NodePool":"default","NomadTokenID":"ccc06b16-70c1-9b67-4ccf-e764c6b8e563","ParameterizedJob":null,"ParentID":"","Payload":null,"Periodic":null,"Priority":50,"Region":"global","Spreads":null,"Stable":false,"Status":"pending","StatusDescription":"","Stop":false,"SubmitTime":0,"TaskGroups":[{"Affinities":null,"Constraints":null,"Consul":null,"Count":1,"Disconnect":null,"EphemeralDisk":{"Migrate":false,"SizeMB":300,"Sticky":false},"MaxClientDisconnect":null,"Meta":null,"Migrate":{"HealthCheck":"checks","HealthyDeadline":300000000000,"MaxParallel":1,"MinHealthyTime":10000000000},"Name":"app","Networks":null,"PreventRescheduleOnLost":false,"ReschedulePolicy":{"Attempts":0,"Delay":30000000000,"DelayFunction":"exponential","Interval":0,"MaxDelay":3600000000000,"Unlimited":true},"RestartPolicy":{"Attempts":2,"Delay":15000000000,"Interval":1800000000000,"Mode":"fail","RenderTemplates":false},"Scaling":null,"Services":null,"ShutdownDelay":null,"Spreads":null,"StopAfterClientDisconnect":null,"Tasks":[{"Actions":null,"Affinities":null,"Artifacts":null,"CSIPluginConfig":null,"Config":{"command":"/bin/sleep","args":["3600"]},"Constraints":null,"Consul":null,"DispatchPayload":null,"Driver":"exec","Env":null,"Identities":null,"Identity":{"Audience":["nomadproject.io"],"ChangeMode":"","ChangeSignal":"","Env":false,"File":false,"Filepath":"","Name":"default","ServiceName":"","TTL":0},"KillSignal":"","KillTimeout":5000000000,"Kind":"","Leader":false,"Lifecycle":null,"LogConfig":{"Disabled":false,"MaxFileSizeMB":10,"MaxFiles":10},"Meta":null,"Name":"sleep","Resources":{"CPU":20,"Cores":0,"Devices":null,"DiskMB":0,"IOPS":0,"MemoryMB":32,"MemoryMaxMB":0,"NUMA":null,"Networks":null,"SecretsMB":0},"RestartPolicy":{"Attempts":2,"Delay":15000000000,"Interval":1800000000000,"Mode":"fail","RenderTemplates":false},"ScalingPolicies":null,"Schedule":null,"Secrets":null,"Services":null,"ShutdownDelay":0,"Templates":null,"User":"","Vault":null,"VolumeMounts":[{"Destination":"/data","PropagationMode":"private","ReadOnly":false,"SELinuxLabel":"","Volume":"data"}]}],"Update":{"AutoPromote":false,"AutoRevert":false,"Canary":0,"HealthCheck":"checks","HealthyDeadline":300000000000,"MaxParallel":0,"MinHealthyTime":10000000000,"ProgressDeadline":600000000000,"Stagger":30000000000},"Volumes":{"data":{"AccessMode":"single-node-writer","AttachmentMode":"file-system","MountOptions":null,"Name":"data","PerAlloc":false,"ReadOnly":false,"Source":"db","Sticky":false,"Type":"csi"}}}],"Type":"service","UI":null,"Update":{"AutoPromote":false,"AutoRevert":false,"Canary":0,"HealthCheck":"","HealthyDeadline":0,"MaxParallel":1,"MinHealthyTime":0,"ProgressDeadline":0,"Stagger":30000000000},"VaultNamespace":"","Version":0,"VersionTag":null}');
CREATE TABLE last_writes (
  kind TEXT PRIMARY KEY,
  write_index INTEGER NOT NULL CHECK (write_index > 0)
) STRICT, WITHOUT ROWID;
INSERT INTO "last_writes" VALUES('allocation',27);
INSERT INTO "last_writes" VALUES('claim',26);
INSERT INTO "last_writes" VALUES('evaluation',30);
INSERT INTO "last_writes" VALUES('job',29);
INSERT INTO "last_writes" VALUES('namespace',5);
INSERT INTO "last_writes" VALUES('node',28);
INSERT INTO "last_writes" VALUES('plugin',20);
INSERT INTO "last_writes" VALUES('policy',6);
INSERT INTO "last_writes" VALUES('role',7);
INSERT INTO "last_writes" VALUES('summary',30);
INSERT INTO "last_writes" VALUES('token',8);
INSERT INTO "last_writes" VALUES('volume',26);
CREATE TABLE namespaces (
  name TEXT PRIMARY KEY,
  description TEXT NOT NULL,
  meta TEXT NOT NULL CHECK (json_valid(meta)),
  capabilities TEXT NOT NULL CHECK (json_valid(capabilities)),
  create_index INTEGER NOT NULL,
  modify_index INTEGER NOT NULL
) STRICT, WITHOUT ROWID;
INSERT INTO "namespaces" VALUES('apps','','{"team":"db"}','null',5,5);
INSERT INTO "namespaces" VALUES('default','Default shared namespace','null','null',1,1);
CREATE TABLE nodes (
  id TEXT PRIMARY KEY,
  name TEXT NOT NULL UNIQUE CHECK (name <> ''),
  datacenter TEXT NOT NULL,
  takes_allocations INTEGER NOT NULL,
  is_draining INTEGER NOT NULL,
  record TEXT NOT NULL
) STRICT;
INSERT INTO "nodes" VALUES('43880b2d-c2ee-ed00-00b8-44c99228009b','node-1','dc1',1,0,'{"id":"43880b2d-c2ee-ed00-00b8-44c99228009b","name":"node-1","datacenter":"dc1","status":"ready","statusUpdatedAt":1735689600000,"eligible":true,"drain":null,"lastDrain":null,"events":[{"subsystem":"Cluster","message":"Node registered","details":null,"time":1735689600000,"createIndex":0},{"subsystem":"Storage","message":"Mount volume","details":{"success":"true","volume_id":"db"},"time":1735689600000,"createIndex":28}],"createIndex":9,"modifyIndex":28,"selinuxLabel":"z"}');
CREATE TABLE plugin_instances (
  plugin_id TEXT NOT NULL,
  role TEXT NOT NULL CHECK (role IN ('controller', 'node')),
  node_id TEXT NOT NULL REFERENCES nodes (id) ON DELETE CASCADE,
  is_running INTEGER NOT NULL,
  is_healthy INTEGER NOT NULL CHECK (is_healthy <= is_running),
  record TEXT NOT NULL,
  PRIMARY KEY (node_id, plugin_id, role)
) STRICT;
INSERT INTO "plugin_instances" VALUES('sim','controller','43880b2d-c2ee-ed00-00b8-44c99228009b',1,1,'{"pluginId":"sim","role":"controller","nodeId":"43880b2d-c2ee-ed00-00b8-44c99228009b","provider":"sim.csi.example.com","version":"1.0.0","capabilities":["CREATE_DELETE_VOLUME","PUBLISH_UNPUBLISH_VOLUME","LIST_VOLUMES","CREATE_DELETE_SNAPSHOT","LIST_SNAPSHOTS","CLONE_VOLUME","PUBLISH_READONLY","EXPAND_VOLUME","LIST_VOLUMES_PUBLISHED_NODES"],"maxVolumes":0,"topology":{"zone":"a"},"type":"monolith","allocationId":"cc3cec6a-401a-e65c-6a74-cad9460c466b","running":true,"healthy":true,"externalNodeId":"node-1","directory":"/local/csi","updateTime":1735689600000}');
INSERT INTO "plugin_instances" VALUES('sim','node','43880b2d-c2ee-ed00-00b8-44c99228009b',1,1,'{"pluginId":"sim","role":"node","nodeId":"43880b2d-c2ee-ed00-00b8-44c99228009b","provider":"sim.csi.example.com","version":"1.0.0","capabilities":["CREATE_DELETE_VOLUME","PUBLISH_UNPUBLISH_VOLUME","LIST_VOLUMES","CREATE_DELETE_SNAPSHOT","LIST_SNAPSHOTS","CLONE_VOLUME","PUBLISH_READONLY","EXPAND_VOLUME","LIST_VOLUMES_PUBLISHED_NODES"],"maxVolumes":0,"topology":{"zone":"a"},"type":"monolith","allocationId":"cc3cec6a-401a-e65c-6a74-cad9460c466b","running":true,"healthy":true,"externalNodeId":"node-1","directory":"/local/csi","updateTime":1735689600000}');
CREATE TABLE plugins (
  id TEXT PRIMARY KEY CHECK (id <> ''),
  record TEXT NOT NULL
) STRICT, WITHOUT ROWID;
INSERT INTO "plugins" VALUES('sim','{"id":"sim","provider":"sim.csi.example.com","version":"1.0.0","controllerRequired":true,"controller":{"pluginId":"sim","role":"controller","nodeId":"43880b2d-c2ee-ed00-00b8-44c99228009b","provider":"sim.csi.example.com","version":"1.0.0","capabilities":["CREATE_DELETE_VOLUME","PUBLISH_UNPUBLISH_VOLUME","LIST_VOLUMES","CREATE_DELETE_SNAPSHOT","LIST_SNAPSHOTS","CLONE_VOLUME","PUBLISH_READONLY","EXPAND_VOLUME","LIST_VOLUMES_PUBLISHED_NODES"],"maxVolumes":0,"topology":{"zone":"a"},"type":"monolith","allocationId":"cc3cec6a-401a-e65c-6a74-cad9460c466b","running":true,"healthy":true,"externalNodeId":"node-1","directory":"/local/csi","updateTime":1735689600000},"jobs":[{"namespace":"default","id":"plugin-sim-monolith","role":"controller","expected":1},{"namespace":"default","id":"plugin-sim-monolith","role":"node","expected":1}],"controllersHealthy":1,"controllersExpected":1,"nodesHealthy":1,"nodesExpected":1,"createTime":1735689600000,"modifyTime":1735689600000,"createIndex":3,"modifyIndex":20}');
CREATE TABLE sim_attachments (
  plugin TEXT NOT NULL,
  volume TEXT NOT NULL,
  node TEXT NOT NULL,
  UNIQUE (plugin, volume, node),
  FOREIGN KEY (plugin, volume) REFERENCES sim_volumes (plugin, id)
) STRICT;
INSERT INTO "sim_attachments" VALUES('sim','vol-db','node-1');
CREATE TABLE sim_endpoints (
  id TEXT PRIMARY KEY,
  options TEXT NOT NULL,
  required_secrets TEXT NOT NULL
) STRICT, WITHOUT ROWID;
INSERT INTO "sim_endpoints" VALUES('43880b2d-c2ee-ed00-00b8-44c99228009b/controller/sim','{"topology":{"zone":"a"}}','{"key":"value"}');
INSERT INTO "sim_endpoints" VALUES('43880b2d-c2ee-ed00-00b8-44c99228009b/node/sim','{"topology":{"zone":"a"}}','{"key":"value"}');
CREATE TABLE sim_snapshots (
  plugin TEXT NOT NULL,
  id TEXT NOT NULL,
  volume TEXT NOT NULL,
  bytes INTEGER NOT NULL,
  created_seconds INTEGER NOT NULL,
  PRIMARY KEY (plugin, id)
) STRICT, WITHOUT ROWID;
INSERT INTO "sim_snapshots" VALUES('sim','snap-nightly','vol-db',5000000000,1735689600);
CREATE TABLE sim_volumes (
  plugin TEXT NOT NULL,
  id TEXT NOT NULL,
  bytes INTEGER NOT NULL,
  source_snapshot TEXT NOT NULL,
  source_volume TEXT NOT NULL,
  topologies TEXT NOT NULL,
  PRIMARY KEY (plugin, id)
) STRICT, WITHOUT ROWID;
INSERT INTO "sim_volumes" VALUES('sim','vol-db',5000000000,'','','[{"zone":"a"}]');
INSERT INTO "sim_volumes" VALUES('sim','vol-logs',9223372036854775807,'','','[{"zone":"a"}]');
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
INSERT INTO "volumes" VALUES('apps','logs','logs','sim','vol-logs','','',9223372036854775807,9223372036854775807,0,'','',NULL,0,0,22,22,'[null,{"segments":{"zone":"a"}}]','null','[{"accessMode":"single-node-writer","attachmentMode":"file-system"}]','null','null','null','{"schedulable":false,"provider":"sim.csi.example.com","providerVersion":"1.0.0","controllerRequired":false,"controllersHealthy":0,"controllersExpected":0,"nodesHealthy":0,"nodesExpected":0}','{"key":"value"}');
INSERT INTO "volumes" VALUES('default','db','db','sim','vol-db','','',5000000000,5000000000,0,'single-node-writer','file-system',NULL,0,0,21,26,'[null,{"segments":{"zone":"a"}}]','null','[{"accessMode":"single-node-writer","attachmentMode":"file-system"}]','{"fsType":"ext4","flags":["noatime"]}','{"tier":"fast"}','null','{"schedulable":true,"provider":"sim.csi.example.com","providerVersion":"1.0.0","controllerRequired":true,"controllersHealthy":1,"controllersExpected":1,"nodesHealthy":1,"nodesExpected":1}','{"key":"value"}');
CREATE INDEX acl_tokens_by_age ON acl_tokens (create_index, accessor);
CREATE INDEX volumes_by_plugin ON volumes (plugin_id, namespace, id);
CREATE INDEX open_nodes ON nodes (length(name), name, id, datacenter) WHERE takes_allocations;
CREATE INDEX draining_nodes ON nodes (name) WHERE is_draining;
CREATE INDEX system_jobs ON jobs (namespace, id) WHERE type = 'system';
CREATE INDEX evaluations_by_age ON evaluations (create_index, id);
CREATE INDEX evaluations_by_job ON evaluations (namespace, job_id, status);
CREATE INDEX pending_evaluations ON evaluations (wait_until) WHERE status = 'pending';
CREATE INDEX blocked_evaluations ON evaluations (priority DESC) WHERE status = 'blocked';
CREATE INDEX allocations_by_age ON allocations (create_index, id);
CREATE INDEX allocations_by_job ON allocations (namespace, job_id, is_wanted, is_live, task_group);
CREATE INDEX allocations_by_node ON allocations (node_id);
CREATE INDEX allocations_by_duty ON allocations (duty) WHERE duty IS NOT NULL;
CREATE INDEX instances_by_health ON plugin_instances (plugin_id, role, is_healthy, is_running);
CREATE INDEX claims_by_volume ON claims (namespace, volume_id, mode);
CREATE INDEX claims_by_node ON claims (node_id, namespace, volume_id, state);
CREATE INDEX claims_by_state ON claims (state, retry_at);
COMMIT;
