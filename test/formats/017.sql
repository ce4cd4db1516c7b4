-- A dump of a database of format 17. Never edit it: each later version must open it whole.
PRAGMA foreign_keys = OFF;
PRAGMA application_id = 1313035081;
PRAGMA user_version = 17;
BEGIN TRANSACTION;
CREATE TABLE last_writes (
  kind TEXT PRIMARY KEY,
  write_index INTEGER NOT NULL CHECK (write_index > 0)
) STRICT, WITHOUT ROWID;
INSERT INTO "last_writes" VALUES('allocation',62);
INSERT INTO "last_writes" VALUES('claim',41);
INSERT INTO "last_writes" VALUES('deployment',64);
INSERT INTO "last_writes" VALUES('evaluation',65);
INSERT INTO "last_writes" VALUES('hostVolume',54);
INSERT INTO "last_writes" VALUES('instance',28);
INSERT INTO "last_writes" VALUES('job',66);
INSERT INTO "last_writes" VALUES('namespace',32);
INSERT INTO "last_writes" VALUES('node',54);
INSERT INTO "last_writes" VALUES('nodePool',52);
INSERT INTO "last_writes" VALUES('nodeVolume',54);
INSERT INTO "last_writes" VALUES('plugin',28);
INSERT INTO "last_writes" VALUES('policy',33);
INSERT INTO "last_writes" VALUES('role',34);
INSERT INTO "last_writes" VALUES('stickyClaim',60);
INSERT INTO "last_writes" VALUES('summary',66);
INSERT INTO "last_writes" VALUES('token',35);
INSERT INTO "last_writes" VALUES('version',64);
INSERT INTO "last_writes" VALUES('volume',41);
CREATE TABLE namespaces (
  name TEXT PRIMARY KEY,
  description TEXT NOT NULL,
  meta TEXT NOT NULL CHECK (json_valid(meta)),
  capabilities TEXT NOT NULL CHECK (json_valid(capabilities)),
  create_index INTEGER NOT NULL,
  modify_index INTEGER NOT NULL
) STRICT, WITHOUT ROWID;
INSERT INTO "namespaces" VALUES('apps','','{"team":"db"}','null',32,32);
INSERT INTO "namespaces" VALUES('default','Default shared namespace','null','null',1,1);
CREATE TABLE acl_policies (
  name TEXT PRIMARY KEY,
  description TEXT NOT NULL,
  rules TEXT NOT NULL,
  workload TEXT NOT NULL CHECK (json_valid(workload)),
  create_index INTEGER NOT NULL,
  modify_index INTEGER NOT NULL
) STRICT;
INSERT INTO "acl_policies" VALUES('reader','','namespace "apps" { policy = "read" }','null',33,33);
CREATE TABLE acl_roles (
  id TEXT PRIMARY KEY,
  name TEXT NOT NULL UNIQUE,
  description TEXT NOT NULL,
  policies TEXT NOT NULL CHECK (json_valid(policies)),
  create_index INTEGER NOT NULL,
  modify_index INTEGER NOT NULL
) STRICT, WITHOUT ROWID;
INSERT INTO "acl_roles" VALUES('f7c26eec-58c5-4590-a217-c74c589cd4ac','readers','','["reader"]',34,34);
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
INSERT INTO "acl_tokens" VALUES('7f273059-01e3-94ef-7512-c72b8dadb56e','00000000-0000-4000-8000-000000000002','','client','null','["f7c26eec-58c5-4590-a217-c74c589cd4ac"]',0,'2025-01-01T00:00:00Z',NULL,0,NULL,35,35);
INSERT INTO "acl_tokens" VALUES('ccc06b16-70c1-9b67-4ccf-e764c6b8e563','00000000-0000-4000-8000-000000000001','Bootstrap Token','management','null','[]',1,'2025-01-01T00:00:00Z',NULL,0,NULL,2,2);
CREATE TABLE acl_bootstrap (
  write_index INTEGER PRIMARY KEY
) STRICT;
INSERT INTO "acl_bootstrap" VALUES(2);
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
INSERT INTO "volumes" VALUES('apps','logs','logs','sim','vol-logs','','',9223372036854775807,9223372036854775807,0,'','',NULL,0,0,37,37,'[null,{"segments":{"zone":"a"}}]','null','[{"accessMode":"single-node-writer","attachmentMode":"file-system"}]','null','null','null','{"schedulable":false,"provider":"sim.csi.example.com","providerVersion":"1.0.0","controllerRequired":false,"controllersHealthy":0,"controllersExpected":0,"nodesHealthy":0,"nodesExpected":0}','{"key":"value"}');
INSERT INTO "volumes" VALUES('default','db','db','sim','vol-db','','',5000000000,5000000000,0,'single-node-writer','file-system',NULL,0,0,36,41,'[null,{"segments":{"zone":"a"}}]','null','[{"accessMode":"single-node-writer","attachmentMode":"file-system"}]','{"fsType":"ext4","flags":["noatime"]}','{"tier":"fast"}','null','{"schedulable":true,"provider":"sim.csi.example.com","providerVersion":"1.0.0","controllerRequired":true,"controllersHealthy":1,"controllersExpected":1,"nodesHealthy":1,"nodesExpected":1}','{"key":"value"}');
CREATE TABLE sim_endpoints (
  id TEXT PRIMARY KEY,
  options TEXT NOT NULL,
  required_secrets TEXT NOT NULL
, plugin TEXT NOT NULL DEFAULT '', node TEXT NOT NULL DEFAULT '') STRICT, WITHOUT ROWID;
INSERT INTO "sim_endpoints" VALUES('30f9d41a-375c-78fc-7333-05e2bbeff3fe/controller/ebs','{"profile":"ebs","node":"node-1"}','{}','ebs','i-0b06bd550690a3c46');
INSERT INTO "sim_endpoints" VALUES('30f9d41a-375c-78fc-7333-05e2bbeff3fe/controller/sim','{"topology":{"zone":"a"},"node":"node-1"}','{"key":"value"}','sim','node-1');
INSERT INTO "sim_endpoints" VALUES('30f9d41a-375c-78fc-7333-05e2bbeff3fe/node/ebs','{"profile":"ebs","node":"node-1"}','{}','ebs','i-0b06bd550690a3c46');
INSERT INTO "sim_endpoints" VALUES('30f9d41a-375c-78fc-7333-05e2bbeff3fe/node/sim','{"topology":{"zone":"a"},"node":"node-1"}','{"key":"value"}','sim','node-1');
CREATE TABLE sim_volumes (
  plugin TEXT NOT NULL,
  id TEXT NOT NULL,
  bytes INTEGER NOT NULL,
  source_snapshot TEXT NOT NULL,
  source_volume TEXT NOT NULL,
  topologies TEXT NOT NULL, name TEXT NOT NULL DEFAULT '', parameters TEXT NOT NULL DEFAULT '{}', capabilities TEXT NOT NULL DEFAULT '[]', context TEXT NOT NULL DEFAULT '{}',
  PRIMARY KEY (plugin, id)
) STRICT, WITHOUT ROWID;
INSERT INTO "sim_volumes" VALUES('ebs','vol-0123456789abcdef0',107374182400,'','','[{"topology.kubernetes.io/zone":"us-east-1a"}]','','{}','[]','{}');
INSERT INTO "sim_volumes" VALUES('sim','vol-db',5000000000,'','','[{"zone":"a"}]','db','{"tier":"fast"}','[{"accessMode":"single-node-writer","attachmentMode":"file-system"}]','{}');
INSERT INTO "sim_volumes" VALUES('sim','vol-logs',9223372036854775807,'','','[{"zone":"a"}]','logs','{}','[{"accessMode":"single-node-writer","attachmentMode":"file-system"}]','{}');
CREATE TABLE sim_attachments (
  plugin TEXT NOT NULL,
  volume TEXT NOT NULL,
  node TEXT NOT NULL, slot INTEGER NOT NULL DEFAULT 0, use TEXT NOT NULL DEFAULT '',
  UNIQUE (plugin, volume, node),
  FOREIGN KEY (plugin, volume) REFERENCES sim_volumes (plugin, id)
) STRICT;
INSERT INTO "sim_attachments" VALUES('sim','vol-db','node-1',0,'writable file-system');
CREATE TABLE sim_snapshots (
  plugin TEXT NOT NULL,
  id TEXT NOT NULL,
  volume TEXT NOT NULL,
  bytes INTEGER NOT NULL,
  created_seconds INTEGER NOT NULL, name TEXT NOT NULL DEFAULT '', ready_at INTEGER NOT NULL DEFAULT 0,
  PRIMARY KEY (plugin, id)
) STRICT, WITHOUT ROWID;
INSERT INTO "sim_snapshots" VALUES('sim','snap-nightly','vol-db',5000000000,1735689600,'nightly',0);
CREATE TABLE nodes (
  id TEXT PRIMARY KEY,
  name TEXT NOT NULL UNIQUE CHECK (name <> ''),
  datacenter TEXT NOT NULL,
  takes_allocations INTEGER NOT NULL,
  record TEXT NOT NULL
, traits TEXT NOT NULL DEFAULT '{"class":"","pool":"default","meta":{},"hostPlugins":{}}') STRICT;
INSERT INTO "nodes" VALUES('30f9d41a-375c-78fc-7333-05e2bbeff3fe','node-1','dc1',1,'{"id":"30f9d41a-375c-78fc-7333-05e2bbeff3fe","name":"node-1","datacenter":"dc1","traits":{"class":"","pool":"default","meta":{"rack":"r1"},"hostPlugins":{}},"staticMeta":{"rack":"r1"},"dynamicMeta":{},"status":"ready","statusUpdatedAt":1735689600000,"eligible":true,"drain":null,"lastDrain":null,"events":[{"subsystem":"Cluster","message":"Node registered","details":null,"time":1735689600000,"createIndex":0},{"subsystem":"Storage","message":"Mount volume","details":{"success":"true","volume_id":"db"},"time":1735689600000,"createIndex":43}],"createIndex":3,"modifyIndex":54}','{"class":"","pool":"default","meta":{"rack":"r1"},"hostPlugins":{}}');
CREATE TABLE jobs (
  namespace TEXT NOT NULL,
  id TEXT NOT NULL CHECK (id <> ''),
  type TEXT NOT NULL,
  status TEXT NOT NULL CHECK (status IN ('pending', 'running', 'dead')),
  submit_time INTEGER NOT NULL,
  record TEXT NOT NULL,
  PRIMARY KEY (namespace, id)
) STRICT;
INSERT INTO "jobs" VALUES('default','plugin-sim-monolith','system','running',1735689600000000000,'{"Affinities":null,"AllAtOnce":false,"Constraints":null,"ConsulNamespace":"","CreateIndex":4,"Datacenters":["*"],"DispatchIdempotencyToken":"","Dispatched":false,"ID":"plugin-sim-monolith","JobModifyIndex":13,"Meta":null,"ModifyIndex":21,"Multiregion":null,"Name":"plugin-sim-monolith","Namespace":"default","NodePool":"default","NomadTokenID":"","ParameterizedJob":null,"ParentID":"","Payload":null,"Periodic":null,"Priority":50,"Region":"global","Spreads":null,"Stable":true,"Status":"running","StatusDescription":"","Stop":false,"SubmitTime":0,"TaskGroups":[{"Affinities":null,"Constraints":null,"Consul":null,"Count":1,"Disconnect":null,"EphemeralDisk":{"Migrate":false,"SizeMB":300,"Sticky":false},"MaxClientDisconnect":null,"Meta":null,"Migrate":null,"Name":"csi","Networks":null,"PreventRescheduleOnLost":false,"ReschedulePolicy":null,"RestartPolicy":{"Attempts":2,"Delay":15000000000,"Interval":1800000000000,"Mode":"fail","RenderTemplates":false},"Scaling":null,"Services":null,"ShutdownDelay":null,"Spreads":null,"StopAfterClientDisconnect":null,"Tasks":[{"Actions":null,"Affinities":null,"Artifacts":null,"CSIPluginConfig":{"HealthTimeout":30000000000,"ID":"sim","MountDir":"/csi","StagePublishBaseDir":"/local/csi","Type":"monolith"},"Config":{"command":"csi-sim"},"Constraints":null,"Consul":null,"DispatchPayload":null,"Driver":"raw_exec","Env":{"CSI_SIM":"{\"requiredSecrets\":{\"key\":\"value\"},\"topology\":{\"zone\":\"a\"}}","CSI_NODE":"${node.unique.name}","CSI_DIR":"monolith/sim"},"Identities":null,"Identity":{"Audience":["nomadproject.io"],"ChangeMode":"","ChangeSignal":"","Env":false,"File":false,"Filepath":"","Name":"default","ServiceName":"","TTL":0},"KillSignal":"","KillTimeout":5000000000,"Kind":"","Leader":false,"Lifecycle":null,"LogConfig":{"Disabled":false,"MaxFileSizeMB":10,"MaxFiles":10},"Meta":null,"Name":"plugin","Resources":{"CPU":20,"Cores":0,"Devices":null,"DiskMB":0,"IOPS":0,"MemoryMB":256,"MemoryMaxMB":0,"NUMA":null,"Networks":null,"SecretsMB":0},"RestartPolicy":{"Attempts":2,"Delay":15000000000,"Interval":1800000000000,"Mode":"fail","RenderTemplates":false},"ScalingPolicies":null,"Schedule":null,"Secrets":null,"Services":null,"ShutdownDelay":0,"Templates":null,"User":"","Vault":null,"VolumeMounts":null}],"Update":{"AutoPromote":false,"AutoRevert":false,"Canary":0,"HealthCheck":"checks","HealthyDeadline":300000000000,"MaxParallel":1,"MinHealthyTime":10000000000,"ProgressDeadline":600000000000,"Stagger":30000000000},"Volumes":null}],"Type":"system","UI":null,"Update":{"AutoPromote":false,"AutoRevert":false,"Canary":0,"HealthCheck":"","HealthyDeadline":0,"MaxParallel":1,"MinHealthyTime":0,"ProgressDeadline":0,"Stagger":30000000000},"VaultNamespace":"","Version":1,"VersionTag":null}');
INSERT INTO "jobs" VALUES('default','plugin-ebs-monolith','system','running',1735689600000000000,'{"Affinities":null,"AllAtOnce":false,"Constraints":null,"ConsulNamespace":"","CreateIndex":23,"Datacenters":["*"],"DispatchIdempotencyToken":"","Dispatched":false,"ID":"plugin-ebs-monolith","JobModifyIndex":23,"Meta":null,"ModifyIndex":30,"Multiregion":null,"Name":"plugin-ebs-monolith","Namespace":"default","NodePool":"default","NomadTokenID":"","ParameterizedJob":null,"ParentID":"","Payload":null,"Periodic":null,"Priority":50,"Region":"global","Spreads":null,"Stable":true,"Status":"running","StatusDescription":"","Stop":false,"SubmitTime":0,"TaskGroups":[{"Affinities":null,"Constraints":null,"Consul":null,"Count":1,"Disconnect":null,"EphemeralDisk":{"Migrate":false,"SizeMB":300,"Sticky":false},"MaxClientDisconnect":null,"Meta":null,"Migrate":null,"Name":"csi","Networks":null,"PreventRescheduleOnLost":false,"ReschedulePolicy":null,"RestartPolicy":{"Attempts":2,"Delay":15000000000,"Interval":1800000000000,"Mode":"fail","RenderTemplates":false},"Scaling":null,"Services":null,"ShutdownDelay":null,"Spreads":null,"StopAfterClientDisconnect":null,"Tasks":[{"Actions":null,"Affinities":null,"Artifacts":null,"CSIPluginConfig":{"HealthTimeout":30000000000,"ID":"ebs","MountDir":"/csi","StagePublishBaseDir":"/local/csi","Type":"monolith"},"Config":{"command":"csi-sim"},"Constraints":null,"Consul":null,"DispatchPayload":null,"Driver":"raw_exec","Env":{"CSI_SIM":"{\"profile\":\"ebs\"}","CSI_NODE":"${node.unique.name}","CSI_DIR":"monolith/ebs"},"Identities":null,"Identity":{"Audience":["nomadproject.io"],"ChangeMode":"","ChangeSignal":"","Env":false,"File":false,"Filepath":"","Name":"default","ServiceName":"","TTL":0},"KillSignal":"","KillTimeout":5000000000,"Kind":"","Leader":false,"Lifecycle":null,"LogConfig":{"Disabled":false,"MaxFileSizeMB":10,"MaxFiles":10},"Meta":null,"Name":"plugin","Resources":{"CPU":20,"Cores":0,"Devices":null,"DiskMB":0,"IOPS":0,"MemoryMB":256,"MemoryMaxMB":0,"NUMA":null,"Networks":null,"SecretsMB":0},"RestartPolicy":{"Attempts":2,"Delay":15000000000,"Interval":1800000000000,"Mode":"fail","RenderTemplates":false},"ScalingPolicies":null,"Schedule":null,"Secrets":null,"Services":null,"ShutdownDelay":0,"Templates":null,"User":"","Vault":null,"VolumeMounts":null}],"Update":{"AutoPromote":false,"AutoRevert":false,"Canary":0,"HealthCheck":"checks","HealthyDeadline":300000000000,"MaxParallel":1,"MinHealthyTime":10000000000,"ProgressDeadline":600000000000,"Stagger":30000000000},"Volumes":null}],"Type":"system","UI":null,"Update":{"AutoPromote":false,"AutoRevert":false,"Canary":0,"HealthCheck":"","HealthyDeadline":0,"MaxParallel":1,"MinHealthyTime":0,"ProgressDeadline":0,"Stagger":30000000000},"VaultNamespace":"","Version":0,"VersionTag":null}');
INSERT INTO "jobs" VALUES('default','holder','service','running',1735689600000000000,'{"Affinities":null,"AllAtOnce":false,"Constraints":null,"ConsulNamespace":"","CreateIndex":38,"Datacenters":["*"],"DispatchIdempotencyToken":"","Dispatched":false,"ID":"holder","JobModifyIndex":38,"Meta":null,"ModifyIndex":39,"Multiregion":null,"Name":"holder","Namespace":"default","NodePool":"default","NomadTokenID":"ccc06b16-70c1-9b67-4ccf-e764c6b8e563","ParameterizedJob":null,"ParentID":"","Payload":null,"Periodic":null,"Priority":50,"Region":"global","Spreads":null,"Stable":false,"Status":"running","StatusDescription":"","Stop":false,"SubmitTime":0,"TaskGroups":[{"Affinities":null,"Constraints":null,"Consul":null,"Count":1,"Disconnect":null,"EphemeralDisk":{"Migrate":false,"SizeMB":300,"Sticky":false},"MaxClientDisconnect":null,"Meta":null,"Migrate":{"HealthCheck":"checks","HealthyDeadline":300000000000,"MaxParallel":1,"MinHealthyTime":10000000000},"Name":"app","Networks":null,"PreventRescheduleOnLost":false,"ReschedulePolicy":{"Attempts":0,"Delay":30000000000,"DelayFunction":"exponential","Interval":0,"MaxDelay":3600000000000,"Unlimited":true},"RestartPolicy":{"Attempts":2,"Delay":15000000000,"Interval":1800000000000,"Mode":"fail","RenderTemplates":false},"Scaling":null,"Services":null,"ShutdownDelay":null,"Spreads":null,"StopAfterClientDisconnect":null,"Tasks":[{"Actions":null,"Affinities":null,"Artifacts":null,"CSIPluginConfig":null,"Config":{"command":"/bin/sleep","args":["3600"]},"Constraints":null,"Consul":null,"DispatchPayload":null,"Driver":"exec","Env":null,"Identities":null,"Identity":{"Audience":["nomadproject.io"],"ChangeMode":"","ChangeSignal":"","Env":false,"File":false,"Filepath":"","Name":"default","ServiceName":"","TTL":0},"KillSignal":"","KillTimeout":5000000000,"Kind":"","Leader":false,"Lifecycle":null,"LogConfig":{"Disabled":false,"MaxFileSizeMB":10,"MaxFiles":10},"Meta":null,"Name":"sleep","Resources":{"CPU":20,"Cores":0,"Devices":null,"DiskMB":0,"IOPS":0,"MemoryMB":32,"MemoryMaxMB":0,"NUMA":null,"Networks":null,"SecretsMB":0},"RestartPolicy":{"Attempts":2,"Delay":15000000000,"Interval":1800000000000,"Mode":"fail","RenderTemplates":false},"ScalingPolicies":null,"Schedule":null,"Secrets":null,"Services":null,"ShutdownDelay":0,"Templates":null,"User":"","Vault":null,"VolumeMounts":[{"Destination":"/data","PropagationMode":"private","ReadOnly":false,"SELinuxLabel":"","Volume":"data"}]}],"Update":{"AutoPromote":false,"AutoRevert":false,"Canary":0,"HealthCheck":"checks","HealthyDeadline":300000000000,"MaxParallel":0,"MinHealthyTime":10000000000,"ProgressDeadline":600000000000,"Stagger":30000000000},"Volumes":{"data":{"AccessMode":"single-node-writer","AttachmentMode":"file-system","MountOptions":null,"Name":"data","PerAlloc":false,"ReadOnly":false,"Source":"db","Sticky":false,"Type":"csi"}}}],"Type":"service","UI":null,"Update":{"AutoPromote":false,"AutoRevert":false,"Canary":0,"HealthCheck":"","HealthyDeadline":0,"MaxParallel":1,"MinHealthyTime":0,"ProgressDeadline":0,"Stagger":30000000000},"VaultNamespace":"","Version":0,"VersionTag":null}');
INSERT INTO "jobs" VALUES('default','next','service','pending',1735689600000000000,'{"Affinities":null,"AllAtOnce":false,"Constraints":null,"ConsulNamespace":"","CreateIndex":44,"Datacenters":["*"],"DispatchIdempotencyToken":"","Dispatched":false,"ID":"next","JobModifyIndex":44,"Meta":null,"ModifyIndex":44,"Multiregion":null,"Name":"next","Namespace":"default","NodePool":"default","NomadTokenID":"ccc06b16-70c1-9b67-4ccf-e764c6b8e563","ParameterizedJob":null,"ParentID":"","Payload":null,"Periodic":null,"Priority":50,"Region":"global","Spreads":null,"Stable":false,"Status":"pending","StatusDescription":"","Stop":false,"SubmitTime":0,"TaskGroups":[{"Affinities":null,"Constraints":null,"Consul":null,"Count":1,"Disconnect":null,"EphemeralDisk":{"Migrate":false,"SizeMB":300,"Sticky":false},"MaxClientDisconnect":null,"Meta":null,"Migrate":{"HealthCheck":"checks","HealthyDeadline":300000000000,"MaxParallel":1,"MinHealthyTime":10000000000},"Name":"app","Networks":null,"PreventRescheduleOnLost":false,"ReschedulePolicy":{"Attempts":0,"Delay":30000000000,"DelayFunction":"exponential","Interval":0,"MaxDelay":3600000000000,"Unlimited":true},"RestartPolicy":{"Attempts":2,"Delay":15000000000,"Interval":1800000000000,"Mode":"fail","RenderTemplates":false},"Scaling":null,"Services":null,"ShutdownDelay":null,"Spreads":null,"StopAfterClientDisconnect":null,"Tasks":[{"Actions":null,"Affinities":null,"Artifacts":null,"CSIPluginConfig":null,"Config":{"command":"/bin/sleep","args":["3600"]},"Constraints":null,"Consul":null,"DispatchPayload":null,"Driver":"exec","Env":null,"Identities":null,"Identity":{"Audience":["nomadproject.io"],"ChangeMode":"","ChangeSignal":"","Env":false,"File":false,"Filepath":"","Name":"default","ServiceName":"","TTL":0},"KillSignal":"","KillTimeout":5000000000,"Kind":"","Leader":false,"Lifecycle":null,"LogConfig":{"Disabled":false,"MaxFileSizeMB":10,"MaxFiles":10},"Meta":null,"Name":"sleep","Resources":{"CPU":20,"Cores":0,"Devices":null,"DiskMB":0,"IOPS":0,"MemoryMB":32,"MemoryMaxMB":0,"NUMA":null,"Networks":null,"SecretsMB":0},"RestartPolicy":{"Attempts":2,"Delay":15000000000,"Interval":1800000000000,"Mode":"fail","RenderTemplates":false},"ScalingPolicies":null,"Schedule":null,"Secrets":null,"Services":null,"ShutdownDelay":0,"Templates":null,"User":"","Vault":null,"VolumeMounts":[{"Destination":"/data","PropagationMode":"private","ReadOnly":false,"SELinuxLabel":"","Volume":"data"}]}],"Update":{"AutoPromote":false,"AutoRevert":false,"Canary":0,"HealthCheck":"checks","HealthyDeadline":300000000000,"MaxParallel":0,"MinHealthyTime":10000000000,"ProgressDeadline":600000000000,"Stagger":30000000000},"Volumes":{"data":{"AccessMode":"single-node-writer","AttachmentMode":"file-system","MountOptions":null,"Name":"data","PerAlloc":false,"ReadOnly":false,"Source":"db","Sticky":false,"Type":"csi"}}}],"Type":"service","UI":null,"Update":{"AutoPromote":false,"AutoRevert":false,"Canary":0,"HealthCheck":"","HealthyDeadline":0,"MaxParallel":1,"MinHealthyTime":0,"ProgressDeadline":0,"Stagger":30000000000},"VaultNamespace":"","Version":0,"VersionTag":null}');
INSERT INTO "jobs" VALUES('default','sticky','service','running',1735689600000000000,'{"Affinities":null,"AllAtOnce":false,"Constraints":null,"ConsulNamespace":"","CreateIndex":59,"Datacenters":["*"],"DispatchIdempotencyToken":"","Dispatched":false,"ID":"sticky","JobModifyIndex":59,"Meta":null,"ModifyIndex":64,"Multiregion":null,"Name":"sticky","Namespace":"default","NodePool":"default","NomadTokenID":"ccc06b16-70c1-9b67-4ccf-e764c6b8e563","ParameterizedJob":null,"ParentID":"","Payload":null,"Periodic":null,"Priority":50,"Region":"global","Spreads":null,"Stable":true,"Status":"running","StatusDescription":"","Stop":false,"SubmitTime":0,"TaskGroups":[{"Affinities":null,"Constraints":null,"Consul":null,"Count":1,"Disconnect":null,"EphemeralDisk":{"Migrate":false,"SizeMB":300,"Sticky":false},"MaxClientDisconnect":null,"Meta":null,"Migrate":{"HealthCheck":"checks","HealthyDeadline":300000000000,"MaxParallel":1,"MinHealthyTime":10000000000},"Name":"app","Networks":null,"PreventRescheduleOnLost":false,"ReschedulePolicy":{"Attempts":0,"Delay":30000000000,"DelayFunction":"exponential","Interval":0,"MaxDelay":3600000000000,"Unlimited":true},"RestartPolicy":{"Attempts":2,"Delay":15000000000,"Interval":1800000000000,"Mode":"fail","RenderTemplates":false},"Scaling":null,"Services":null,"ShutdownDelay":null,"Spreads":null,"StopAfterClientDisconnect":null,"Tasks":[{"Actions":null,"Affinities":null,"Artifacts":null,"CSIPluginConfig":null,"Config":{"command":"/bin/sleep","args":["3600"]},"Constraints":null,"Consul":null,"DispatchPayload":null,"Driver":"exec","Env":null,"Identities":null,"Identity":{"Audience":["nomadproject.io"],"ChangeMode":"","ChangeSignal":"","Env":false,"File":false,"Filepath":"","Name":"default","ServiceName":"","TTL":0},"KillSignal":"","KillTimeout":100000000,"Kind":"","Leader":false,"Lifecycle":null,"LogConfig":{"Disabled":false,"MaxFileSizeMB":10,"MaxFiles":10},"Meta":null,"Name":"sleep","Resources":{"CPU":20,"Cores":0,"Devices":null,"DiskMB":0,"IOPS":0,"MemoryMB":32,"MemoryMaxMB":0,"NUMA":null,"Networks":null,"SecretsMB":0},"RestartPolicy":{"Attempts":2,"Delay":15000000000,"Interval":1800000000000,"Mode":"fail","RenderTemplates":false},"ScalingPolicies":null,"Schedule":null,"Secrets":null,"Services":null,"ShutdownDelay":0,"Templates":null,"User":"","Vault":null,"VolumeMounts":[{"Destination":"/data","PropagationMode":"private","ReadOnly":false,"SELinuxLabel":"","Volume":"data"}]}],"Update":{"AutoPromote":false,"AutoRevert":false,"Canary":0,"HealthCheck":"checks","HealthyDeadline":300000000000,"MaxParallel":1,"MinHealthyTime":10000000000,"ProgressDeadline":600000000000,"Stagger":30000000000},"Volumes":{"data":{"AccessMode":"","AttachmentMode":"","MountOptions":null,"Name":"data","PerAlloc":false,"ReadOnly":false,"Source":"scratch","Sticky":true,"Type":"host"}}}],"Type":"service","UI":null,"Update":{"AutoPromote":false,"AutoRevert":false,"Canary":0,"HealthCheck":"","HealthyDeadline":0,"MaxParallel":1,"MinHealthyTime":0,"ProgressDeadline":0,"Stagger":30000000000},"VaultNamespace":"","Version":0,"VersionTag":null}');
INSERT INTO "jobs" VALUES('default','nightly','batch','running',1735689600000000000,'{"Affinities":null,"AllAtOnce":false,"Constraints":null,"ConsulNamespace":"","CreateIndex":66,"Datacenters":["*"],"DispatchIdempotencyToken":"","Dispatched":false,"ID":"nightly","JobModifyIndex":66,"Meta":null,"ModifyIndex":66,"Multiregion":null,"Name":"nightly","Namespace":"default","NodePool":"default","NomadTokenID":"ccc06b16-70c1-9b67-4ccf-e764c6b8e563","ParameterizedJob":null,"ParentID":"","Payload":null,"Periodic":{"Enabled":true,"ProhibitOverlap":false,"Spec":"@daily","SpecType":"cron","Specs":[],"TimeZone":"UTC"},"Priority":50,"Region":"global","Spreads":null,"Stable":false,"Status":"running","StatusDescription":"","Stop":false,"SubmitTime":0,"TaskGroups":[{"Affinities":null,"Constraints":null,"Consul":null,"Count":1,"Disconnect":null,"EphemeralDisk":{"Migrate":false,"SizeMB":300,"Sticky":false},"MaxClientDisconnect":null,"Meta":null,"Migrate":null,"Name":"app","Networks":null,"PreventRescheduleOnLost":false,"ReschedulePolicy":{"Attempts":1,"Delay":5000000000,"DelayFunction":"constant","Interval":86400000000000,"MaxDelay":0,"Unlimited":false},"RestartPolicy":{"Attempts":3,"Delay":15000000000,"Interval":86400000000000,"Mode":"fail","RenderTemplates":false},"Scaling":null,"Services":null,"ShutdownDelay":null,"Spreads":null,"StopAfterClientDisconnect":null,"Tasks":[{"Actions":null,"Affinities":null,"Artifacts":null,"CSIPluginConfig":null,"Config":{"command":"/bin/sleep","args":["3600"]},"Constraints":null,"Consul":null,"DispatchPayload":null,"Driver":"exec","Env":null,"Identities":null,"Identity":{"Audience":["nomadproject.io"],"ChangeMode":"","ChangeSignal":"","Env":false,"File":false,"Filepath":"","Name":"default","ServiceName":"","TTL":0},"KillSignal":"","KillTimeout":100000000,"Kind":"","Leader":false,"Lifecycle":null,"LogConfig":{"Disabled":false,"MaxFileSizeMB":10,"MaxFiles":10},"Meta":null,"Name":"sleep","Resources":{"CPU":20,"Cores":0,"Devices":null,"DiskMB":0,"IOPS":0,"MemoryMB":32,"MemoryMaxMB":0,"NUMA":null,"Networks":null,"SecretsMB":0},"RestartPolicy":{"Attempts":3,"Delay":15000000000,"Interval":86400000000000,"Mode":"fail","RenderTemplates":false},"ScalingPolicies":null,"Schedule":null,"Secrets":null,"Services":null,"ShutdownDelay":0,"Templates":null,"User":"","Vault":null,"VolumeMounts":[{"Destination":"/data","PropagationMode":"private","ReadOnly":false,"SELinuxLabel":"","Volume":"data"}]}],"Update":null,"Volumes":{"data":{"AccessMode":"","AttachmentMode":"","MountOptions":null,"Name":"data","PerAlloc":false,"ReadOnly":true,"Source":"certs","Sticky":false,"Type":"host"}}}],"Type":"batch","UI":null,"Update":{"AutoPromote":false,"AutoRevert":false,"Canary":0,"HealthCheck":"","HealthyDeadline":0,"MaxParallel":0,"MinHealthyTime":0,"ProgressDeadline":0,"Stagger":0},"VaultNamespace":"","Version":0,"VersionTag":null}');
CREATE TABLE job_versions (
  namespace TEXT NOT NULL,
  job_id TEXT NOT NULL,
  version INTEGER NOT NULL CHECK (version >= 0),
  submit_time INTEGER NOT NULL,
  record TEXT NOT NULL,
  submission TEXT, marks TEXT, is_dropped INTEGER NOT NULL DEFAULT 0,
  PRIMARY KEY (namespace, job_id, version),
  FOREIGN KEY (namespace, job_id) REFERENCES jobs (namespace, id) ON DELETE CASCADE
) STRICT;
INSERT INTO "job_versions" VALUES('default','plugin-sim-monolith',0,1735689600000000000,'{"Affinities":null,"AllAtOnce":false,"Constraints":null,"ConsulNamespace":"","CreateIndex":4,"Datacenters":["*"],"DispatchIdempotencyToken":"","Dispatched":false,"ID":"plugin-sim-monolith","JobModifyIndex":4,"Meta":null,"ModifyIndex":4,"Multiregion":null,"Name":"plugin-sim-monolith","Namespace":"default","NodePool":"default","NomadTokenID":"","ParameterizedJob":null,"ParentID":"","Payload":null,"Periodic":null,"Priority":50,"Region":"global","Spreads":null,"Stable":false,"Status":"running","StatusDescription":"","Stop":false,"SubmitTime":0,"TaskGroups":[{"Affinities":null,"Constraints":null,"Consul":null,"Count":1,"Disconnect":null,"EphemeralDisk":{"Migrate":false,"SizeMB":300,"Sticky":false},"MaxClientDisconnect":null,"Meta":null,"Migrate":null,"Name":"csi","Networks":null,"PreventRescheduleOnLost":false,"ReschedulePolicy":null,"RestartPolicy":{"Attempts":2,"Delay":15000000000,"Interval":1800000000000,"Mode":"fail","RenderTemplates":false},"Scaling":null,"Services":null,"ShutdownDelay":null,"Spreads":null,"StopAfterClientDisconnect":null,"Tasks":[{"Actions":null,"Affinities":null,"Artifacts":null,"CSIPluginConfig":{"HealthTimeout":30000000000,"ID":"sim","MountDir":"/csi","StagePublishBaseDir":"/local/csi","Type":"monolith"},"Config":{"command":"csi-sim"},"Constraints":null,"Consul":null,"DispatchPayload":null,"Driver":"raw_exec","Env":{"CSI_SIM":"{}","CSI_NODE":"${node.unique.name}","CSI_DIR":"monolith/sim"},"Identities":null,"Identity":{"Audience":["nomadproject.io"],"ChangeMode":"","ChangeSignal":"","Env":false,"File":false,"Filepath":"","Name":"default","ServiceName":"","TTL":0},"KillSignal":"","KillTimeout":5000000000,"Kind":"","Leader":false,"Lifecycle":null,"LogConfig":{"Disabled":false,"MaxFileSizeMB":10,"MaxFiles":10},"Meta":null,"Name":"plugin","Resources":{"CPU":20,"Cores":0,"Devices":null,"DiskMB":0,"IOPS":0,"MemoryMB":256,"MemoryMaxMB":0,"NUMA":null,"Networks":null,"SecretsMB":0},"RestartPolicy":{"Attempts":2,"Delay":15000000000,"Interval":1800000000000,"Mode":"fail","RenderTemplates":false},"ScalingPolicies":null,"Schedule":null,"Secrets":null,"Services":null,"ShutdownDelay":0,"Templates":null,"User":"","Vault":null,"VolumeMounts":null}],"Update":{"AutoPromote":false,"AutoRevert":false,"Canary":0,"HealthCheck":"checks","HealthyDeadline":300000000000,"MaxParallel":1,"MinHealthyTime":10000000000,"ProgressDeadline":600000000000,"Stagger":30000000000},"Volumes":null}],"Type":"system","UI":null,"Update":{"AutoPromote":false,"AutoRevert":false,"Canary":0,"HealthCheck":"","HealthyDeadline":0,"MaxParallel":1,"MinHealthyTime":0,"ProgressDeadline":0,"Stagger":30000000000},"VaultNamespace":"","Version":0,"VersionTag":null}',NULL,'{"Stable":true,"Status":"running","VersionTag":null,"ModifyIndex":11}',0);
INSERT INTO "job_versions" VALUES('default','plugin-sim-monolith',1,1735689600000000000,'{"Affinities":null,"AllAtOnce":false,"Constraints":null,"ConsulNamespace":"","CreateIndex":4,"Datacenters":["*"],"DispatchIdempotencyToken":"","Dispatched":false,"ID":"plugin-sim-monolith","JobModifyIndex":13,"Meta":null,"ModifyIndex":13,"Multiregion":null,"Name":"plugin-sim-monolith","Namespace":"default","NodePool":"default","NomadTokenID":"","ParameterizedJob":null,"ParentID":"","Payload":null,"Periodic":null,"Priority":50,"Region":"global","Spreads":null,"Stable":false,"Status":"running","StatusDescription":"","Stop":false,"SubmitTime":0,"TaskGroups":[{"Affinities":null,"Constraints":null,"Consul":null,"Count":1,"Disconnect":null,"EphemeralDisk":{"Migrate":false,"SizeMB":300,"Sticky":false},"MaxClientDisconnect":null,"Meta":null,"Migrate":null,"Name":"csi","Networks":null,"PreventRescheduleOnLost":false,"ReschedulePolicy":null,"RestartPolicy":{"Attempts":2,"Delay":15000000000,"Interval":1800000000000,"Mode":"fail","RenderTemplates":false},"Scaling":null,"Services":null,"ShutdownDelay":null,"Spreads":null,"StopAfterClientDisconnect":null,"Tasks":[{"Actions":null,"Affinities":null,"Artifacts":null,"CSIPluginConfig":{"HealthTimeout":30000000000,"ID":"sim","MountDir":"/csi","StagePublishBaseDir":"/local/csi","Type":"monolith"},"Config":{"command":"csi-sim"},"Constraints":null,"Consul":null,"DispatchPayload":null,"Driver":"raw_exec","Env":{"CSI_SIM":"{\"requiredSecrets\":{\"key\":\"value\"},\"topology\":{\"zone\":\"a\"}}","CSI_NODE":"${node.unique.name}","CSI_DIR":"monolith/sim"},"Identities":null,"Identity":{"Audience":["nomadproject.io"],"ChangeMode":"","ChangeSignal":"","Env":false,"File":false,"Filepath":"","Name":"default","ServiceName":"","TTL":0},"KillSignal":"","KillTimeout":5000000000,"Kind":"","Leader":false,"Lifecycle":null,"LogConfig":{"Disabled":false,"MaxFileSizeMB":10,"MaxFiles":10},"Meta":null,"Name":"plugin","Resources":{"CPU":20,"Cores":0,"Devices":null,"DiskMB":0,"IOPS":0,"MemoryMB":256,"MemoryMaxMB":0,"NUMA":null,"Networks":null,"SecretsMB":0},"RestartPolicy":{"Attempts":2,"Delay":15000000000,"Interval":1800000000000,"Mode":"fail","RenderTemplates":false},"ScalingPolicies":null,"Schedule":null,"Secrets":null,"Services":null,"ShutdownDelay":0,"Templates":null,"User":"","Vault":null,"VolumeMounts":null}],"Update":{"AutoPromote":false,"AutoRevert":false,"Canary":0,"HealthCheck":"checks","HealthyDeadline":300000000000,"MaxParallel":1,"MinHealthyTime":10000000000,"ProgressDeadline":600000000000,"Stagger":30000000000},"Volumes":null}],"Type":"system","UI":null,"Update":{"AutoPromote":false,"AutoRevert":false,"Canary":0,"HealthCheck":"","HealthyDeadline":0,"MaxParallel":1,"MinHealthyTime":0,"ProgressDeadline":0,"Stagger":30000000000},"VaultNamespace":"","Version":1,"VersionTag":null}',NULL,'{"Stable":true,"Status":"running","VersionTag":null,"ModifyIndex":21}',0);
INSERT INTO "job_versions" VALUES('default','plugin-ebs-monolith',0,1735689600000000000,'{"Affinities":null,"AllAtOnce":false,"Constraints":null,"ConsulNamespace":"","CreateIndex":23,"Datacenters":["*"],"DispatchIdempotencyToken":"","Dispatched":false,"ID":"plugin-ebs-monolith","JobModifyIndex":23,"Meta":null,"ModifyIndex":23,"Multiregion":null,"Name":"plugin-ebs-monolith","Namespace":"default","NodePool":"default","NomadTokenID":"","ParameterizedJob":null,"ParentID":"","Payload":null,"Periodic":null,"Priority":50,"Region":"global","Spreads":null,"Stable":false,"Status":"running","StatusDescription":"","Stop":false,"SubmitTime":0,"TaskGroups":[{"Affinities":null,"Constraints":null,"Consul":null,"Count":1,"Disconnect":null,"EphemeralDisk":{"Migrate":false,"SizeMB":300,"Sticky":false},"MaxClientDisconnect":null,"Meta":null,"Migrate":null,"Name":"csi","Networks":null,"PreventRescheduleOnLost":false,"ReschedulePolicy":null,"RestartPolicy":{"Attempts":2,"Delay":15000000000,"Interval":1800000000000,"Mode":"fail","RenderTemplates":false},"Scaling":null,"Services":null,"ShutdownDelay":null,"Spreads":null,"StopAfterClientDisconnect":null,"Tasks":[{"Actions":null,"Affinities":null,"Artifacts":null,"CSIPluginConfig":{"HealthTimeout":30000000000,"ID":"ebs","MountDir":"/csi","StagePublishBaseDir":"/local/csi","Type":"monolith"},"Config":{"command":"csi-sim"},"Constraints":null,"Consul":null,"DispatchPayload":null,"Driver":"raw_exec","Env":{"CSI_SIM":"{\"profile\":\"ebs\"}","CSI_NODE":"${node.unique.name}","CSI_DIR":"monolith/ebs"},"Identities":null,"Identity":{"Audience":["nomadproject.io"],"ChangeMode":"","ChangeSignal":"","Env":false,"File":false,"Filepath":"","Name":"default","ServiceName":"","TTL":0},"KillSignal":"","KillTimeout":5000000000,"Kind":"","Leader":false,"Lifecycle":null,"LogConfig":{"Disabled":false,"MaxFileSizeMB":10,"MaxFiles":10},"Meta":null,"Name":"plugin","Resources":{"CPU":20,"Cores":0,"Devices":null,"DiskMB":0,"IOPS":0,"MemoryMB":256,"MemoryMaxMB":0,"NUMA":null,"Networks":null,"SecretsMB":0},"RestartPolicy":{"Attempts":2,"Delay":15000000000,"Interval":1800000000000,"Mode":"fail","RenderTemplates":false},"ScalingPolicies":null,"Schedule":null,"Secrets":null,"Services":null,"ShutdownDelay":0,"Templates":null,"User":"","Vault":null,"VolumeMounts":null}],"Update":{"AutoPromote":false,"AutoRevert":false,"Canary":0,"HealthCheck":"checks","HealthyDeadline":300000000000,"MaxParallel":1,"MinHealthyTime":10000000000,"ProgressDeadline":600000000000,"Stagger":30000000000},"Volumes":null}],"Type":"system","UI":null,"Update":{"AutoPromote":false,"AutoRevert":false,"Canary":0,"HealthCheck":"","HealthyDeadline":0,"MaxParallel":1,"MinHealthyTime":0,"ProgressDeadline":0,"Stagger":30000000000},"VaultNamespace":"","Version":0,"VersionTag":null}',NULL,'{"Stable":true,"Status":"running","VersionTag":null,"ModifyIndex":30}',0);
INSERT INTO "job_versions" VALUES('default','holder',0,1735689600000000000,'{"Affinities":null,"AllAtOnce":false,"Constraints":null,"ConsulNamespace":"","CreateIndex":38,"Datacenters":["*"],"DispatchIdempotencyToken":"","Dispatched":false,"ID":"holder","JobModifyIndex":38,"Meta":null,"ModifyIndex":38,"Multiregion":null,"Name":"holder","Namespace":"default","NodePool":"default","NomadTokenID":"ccc06b16-70c1-9b67-4ccf-e764c6b8e563","ParameterizedJob":null,"ParentID":"","Payload":null,"Periodic":null,"Priority":50,"Region":"global","Spreads":null,"Stable":false,"Status":"pending","StatusDescription":"","Stop":false,"SubmitTime":0,"TaskGroups":[{"Affinities":null,"Constraints":null,"Consul":null,"Count":1,"Disconnect":null,"EphemeralDisk":{"Migrate":false,"SizeMB":300,"Sticky":false},"MaxClientDisconnect":null,"Meta":null,"Migrate":{"HealthCheck":"checks","HealthyDeadline":300000000000,"MaxParallel":1,"MinHealthyTime":10000000000},"Name":"app","Networks":null,"PreventRescheduleOnLost":false,"ReschedulePolicy":{"Attempts":0,"Delay":30000000000,"DelayFunction":"exponential","Interval":0,"MaxDelay":3600000000000,"Unlimited":true},"RestartPolicy":{"Attempts":2,"Delay":15000000000,"Interval":1800000000000,"Mode":"fail","RenderTemplates":false},"Scaling":null,"Services":null,"ShutdownDelay":null,"Spreads":null,"StopAfterClientDisconnect":null,"Tasks":[{"Actions":null,"Affinities":null,"Artifacts":null,"CSIPluginConfig":null,"Config":{"command":"/bin/sleep","args":["3600"]},"Constraints":null,"Consul":null,"DispatchPayload":null,"Driver":"exec","Env":null,"Identities":null,"Identity":{"Audience":["nomadproject.io"],"ChangeMode":"","ChangeSignal":"","Env":false,"File":false,"Filepath":"","Name":"default","ServiceName":"","TTL":0},"KillSignal":"","KillTimeout":5000000000,"Kind":"","Leader":false,"Lifecycle":null,"LogConfig":{"Disabled":false,"MaxFileSizeMB":10,"MaxFiles":10},"Meta":null,"Name":"sleep","Resources":{"CPU":20,"Cores":0,"Devices":null,"DiskMB":0,"IOPS":0,"MemoryMB":32,"MemoryMaxMB":0,"NUMA":null,"Networks":null,"SecretsMB":0},"RestartPolicy":{"Attempts":2,"Delay":15000000000,"Interval":1800000000000,"Mode":"fail","RenderTemplates":false},"ScalingPolicies":null,"Schedule":null,"Secrets":null,"Services":null,"ShutdownDelay":0,"Templates":null,"User":"","Vault":null,"VolumeMounts":[{"Destination":"/data","PropagationMode":"private","ReadOnly":false,"SELinuxLabel":"","Volume":"data"}]}],"Update":{"AutoPromote":false,"AutoRevert":false,"Canary":0,"HealthCheck":"checks","HealthyDeadline":300000000000,"MaxParallel":0,"MinHealthyTime":10000000000,"ProgressDeadline":600000000000,"Stagger":30000000000},"Volumes":{"data":{"AccessMode":"single-node-writer","AttachmentMode":"file-system","MountOptions":null,"Name":"data","PerAlloc":false,"ReadOnly":false,"Source":"db","Sticky":false,"Type":"csi"}}}],"Type":"service","UI":null,"Update":{"AutoPromote":false,"AutoRevert":false,"Canary":0,"HealthCheck":"","HealthyDeadline":0,"MaxParallel":1,"MinHealthyTime":0,"ProgressDeadline":0,"Stagger":30000000000},"VaultNamespace":"","Version":0,"VersionTag":null}',NULL,NULL,0);
INSERT INTO "job_versions" VALUES('default','next',0,1735689600000000000,'{"Affinities":null,"AllAtOnce":false,"Constraints":null,"ConsulNamespace":"","CreateIndex":44,"Datacenters":["*"],"DispatchIdempotencyToken":"","Dispatched":false,"ID":"next","JobModifyIndex":44,"Meta":null,"ModifyIndex":44,"Multiregion":null,"Name":"next","Namespace":"default","NodePool":"default","NomadTokenID":"ccc06b16-70c1-9b67-4ccf-e764c6b8e563","ParameterizedJob":null,"ParentID":"","Payload":null,"Periodic":null,"Priority":50,"Region":"global","Spreads":null,"Stable":false,"Status":"pending","StatusDescription":"","Stop":false,"SubmitTime":0,"TaskGroups":[{"Affinities":null,"Constraints":null,"Consul":null,"Count":1,"Disconnect":null,"EphemeralDisk":{"Migrate":false,"SizeMB":300,"Sticky":false},"MaxClientDisconnect":null,"Meta":null,"Migrate":{"HealthCheck":"checks","HealthyDeadline":300000000000,"MaxParallel":1,"MinHealthyTime":10000000000},"Name":"app","Networks":null,"PreventRescheduleOnLost":false,"ReschedulePolicy":{"Attempts":0,"Delay":30000000000,"DelayFunction":"exponential","Interval":0,"MaxDelay":3600000000000,"Unlimited":true},"RestartPolicy":{"Attempts":2,"Delay":15000000000,"Interval":1800000000000,"Mode":"fail","RenderTemplates":false},"Scaling":null,"Services":null,"ShutdownDelay":null,"Spreads":null,"StopAfterClientDisconnect":null,"Tasks":[{"Actions":null,"Affinities":null,"Artifacts":null,"CSIPluginConfig":null,"Config":{"command":"/bin/sleep","args":["3600"]},"Constraints":null,"Consul":null,"DispatchPayload":null,"Driver":"exec","Env":null,"Identities":null,"Identity":{"Audience":["nomadproject.io"],"ChangeMode":"","ChangeSignal":"","Env":false,"File":false,"Filepath":"","Name":"default","ServiceName":"","TTL":0},"KillSignal":"","KillTimeout":5000000000,"Kind":"","Leader":false,"Lifecycle":null,"LogConfig":{"Disabled":false,"MaxFileSizeMB":10,"MaxFiles":10},"Meta":null,"Name":"sleep","Resources":{"CPU":20,"Cores":0,"Devices":null,"DiskMB":0,"IOPS":0,"MemoryMB":32,"MemoryMaxMB":0,"NUMA":null,"Networks":null,"SecretsMB":0},"RestartPolicy":{"Attempts":2,"Delay":15000000000,"Interval":1800000000000,"Mode":"fail","RenderTemplates":false},"ScalingPolicies":null,"Schedule":null,"Secrets":null,"Services":null,"ShutdownDelay":0,"Templates":null,"User":"","Vault":null,"VolumeMounts":[{"Destination":"/data","PropagationMode":"private","ReadOnly":false,"SELinuxLabel":"","Volume":"data"}]}],"Update":{"AutoPromote":false,"AutoRevert":false,"Canary":0,"HealthCheck":"checks","HealthyDeadline":300000000000,"MaxParallel":0,"MinHealthyTime":10000000000,"ProgressDeadline":600000000000,"Stagger":30000000000},"Volumes":{"data":{"AccessMode":"single-node-writer","AttachmentMode":"file-system","MountOptions":null,"Name":"data","PerAlloc":false,"ReadOnly":false,"Source":"db","Sticky":false,"Type":"csi"}}}],"Type":"service","UI":null,"Update":{"AutoPromote":false,"AutoRevert":false,"Canary":0,"HealthCheck":"","HealthyDeadline":0,"MaxParallel":1,"MinHealthyTime":0,"ProgressDeadline":0,"Stagger":30000000000},"VaultNamespace":"","Version":0,"VersionTag":null}',NULL,NULL,0);
INSERT INTO "job_versions" VALUES('default','sticky',0,1735689600000000000,'{"Affinities":null,"AllAtOnce":false,"Constraints":null,"ConsulNamespace":"","CreateIndex":59,"Datacenters":["*"],"DispatchIdempotencyToken":"","Dispatched":false,"ID":"sticky","JobModifyIndex":59,"Meta":null,"ModifyIndex":59,"Multiregion":null,"Name":"sticky","Namespace":"default","NodePool":"default","NomadTokenID":"ccc06b16-70c1-9b67-4ccf-e764c6b8e563","ParameterizedJob":null,"ParentID":"","Payload":null,"Periodic":null,"Priority":50,"Region":"global","Spreads":null,"Stable":false,"Status":"pending","StatusDescription":"","Stop":false,"SubmitTime":0,"TaskGroups":[{"Affinities":null,"Constraints":null,"Consul":null,"Count":1,"Disconnect":null,"EphemeralDisk":{"Migrate":false,"SizeMB":300,"Sticky":false},"MaxClientDisconnect":null,"Meta":null,"Migrate":{"HealthCheck":"checks","HealthyDeadline":300000000000,"MaxParallel":1,"MinHealthyTime":10000000000},"Name":"app","Networks":null,"PreventRescheduleOnLost":false,"ReschedulePolicy":{"Attempts":0,"Delay":30000000000,"DelayFunction":"exponential","Interval":0,"MaxDelay":3600000000000,"Unlimited":true},"RestartPolicy":{"Attempts":2,"Delay":15000000000,"Interval":1800000000000,"Mode":"fail","RenderTemplates":false},"Scaling":null,"Services":null,"ShutdownDelay":null,"Spreads":null,"StopAfterClientDisconnect":null,"Tasks":[{"Actions":null,"Affinities":null,"Artifacts":null,"CSIPluginConfig":null,"Config":{"command":"/bin/sleep","args":["3600"]},"Constraints":null,"Consul":null,"DispatchPayload":null,"Driver":"exec","Env":null,"Identities":null,"Identity":{"Audience":["nomadproject.io"],"ChangeMode":"","ChangeSignal":"","Env":false,"File":false,"Filepath":"","Name":"default","ServiceName":"","TTL":0},"KillSignal":"","KillTimeout":100000000,"Kind":"","Leader":false,"Lifecycle":null,"LogConfig":{"Disabled":false,"MaxFileSizeMB":10,"MaxFiles":10},"Meta":null,"Name":"sleep","Resources":{"CPU":20,"Cores":0,"Devices":null,"DiskMB":0,"IOPS":0,"MemoryMB":32,"MemoryMaxMB":0,"NUMA":null,"Networks":null,"SecretsMB":0},"RestartPolicy":{"Attempts":2,"Delay":15000000000,"Interval":1800000000000,"Mode":"fail","RenderTemplates":false},"ScalingPolicies":null,"Schedule":null,"Secrets":null,"Services":null,"ShutdownDelay":0,"Templates":null,"User":"","Vault":null,"VolumeMounts":[{"Destination":"/data","PropagationMode":"private","ReadOnly":false,"SELinuxLabel":"","Volume":"data"}]}],"Update":{"AutoPromote":false,"AutoRevert":false,"Canary":0,"HealthCheck":"checks","HealthyDeadline":300000000000,"MaxParallel":1,"MinHealthyTime":10000000000,"ProgressDeadline":600000000000,"Stagger":30000000000},"Volumes":{"data":{"AccessMode":"","AttachmentMode":"","MountOptions":null,"Name":"data","PerAlloc":false,"ReadOnly":false,"Source":"scratch","Sticky":true,"Type":"host"}}}],"Type":"service","UI":null,"Update":{"AutoPromote":false,"AutoRevert":false,"Canary":0,"HealthCheck":"","HealthyDeadline":0,"MaxParallel":1,"MinHealthyTime":0,"ProgressDeadline":0,"Stagger":30000000000},"VaultNamespace":"","Version":0,"VersionTag":null}',NULL,'{"Stable":true,"Status":"running","VersionTag":null,"ModifyIndex":64}',0);
INSERT INTO "job_versions" VALUES('default','nightly',0,1735689600000000000,'{"Affinities":null,"AllAtOnce":false,"Constraints":null,"ConsulNamespace":"","CreateIndex":66,"Datacenters":["*"],"DispatchIdempotencyToken":"","Dispatched":false,"ID":"nightly","JobModifyIndex":66,"Meta":null,"ModifyIndex":66,"Multiregion":null,"Name":"nightly","Namespace":"default","NodePool":"default","NomadTokenID":"ccc06b16-70c1-9b67-4ccf-e764c6b8e563","ParameterizedJob":null,"ParentID":"","Payload":null,"Periodic":{"Enabled":true,"ProhibitOverlap":false,"Spec":"@daily","SpecType":"cron","Specs":[],"TimeZone":"UTC"},"Priority":50,"Region":"global","Spreads":null,"Stable":false,"Status":"running","StatusDescription":"","Stop":false,"SubmitTime":0,"TaskGroups":[{"Affinities":null,"Constraints":null,"Consul":null,"Count":1,"Disconnect":null,"EphemeralDisk":{"Migrate":false,"SizeMB":300,"Sticky":false},"MaxClientDisconnect":null,"Meta":null,"Migrate":null,"Name":"app","Networks":null,"PreventRescheduleOnLost":false,"ReschedulePolicy":{"Attempts":1,"Delay":5000000000,"DelayFunction":"constant","Interval":86400000000000,"MaxDelay":0,"Unlimited":false},"RestartPolicy":{"Attempts":3,"Delay":15000000000,"Interval":86400000000000,"Mode":"fail","RenderTemplates":false},"Scaling":null,"Services":null,"ShutdownDelay":null,"Spreads":null,"StopAfterClientDisconnect":null,"Tasks":[{"Actions":null,"Affinities":null,"Artifacts":null,"CSIPluginConfig":null,"Config":{"command":"/bin/sleep","args":["3600"]},"Constraints":null,"Consul":null,"DispatchPayload":null,"Driver":"exec","Env":null,"Identities":null,"Identity":{"Audience":["nomadproject.io"],"ChangeMode":"","ChangeSignal":"","Env":false,"File":false,"Filepath":"","Name":"default","ServiceName":"","TTL":0},"KillSignal":"","KillTimeout":100000000,"Kind":"","Leader":false,"Lifecycle":null,"LogConfig":{"Disabled":false,"MaxFileSizeMB":10,"MaxFiles":10},"Meta":null,"Name":"sleep","Resources":{"CPU":20,"Cores":0,"Devices":null,"DiskMB":0,"IOPS":0,"MemoryMB":32,"MemoryMaxMB":0,"NUMA":null,"Networks":null,"SecretsMB":0},"RestartPolicy":{"Attempts":3,"Delay":15000000000,"Interval":86400000000000,"Mode":"fail","RenderTemplates":false},"ScalingPolicies":null,"Schedule":null,"Secrets":null,"Services":null,"ShutdownDelay":0,"Templates":null,"User":"","Vault":null,"VolumeMounts":[{"Destination":"/data","PropagationMode":"private","ReadOnly":false,"SELinuxLabel":"","Volume":"data"}]}],"Update":null,"Volumes":{"data":{"AccessMode":"","AttachmentMode":"","MountOptions":null,"Name":"data","PerAlloc":false,"ReadOnly":true,"Source":"certs","Sticky":false,"Type":"host"}}}],"Type":"batch","UI":null,"Update":{"AutoPromote":false,"AutoRevert":false,"Canary":0,"HealthCheck":"","HealthyDeadline":0,"MaxParallel":0,"MinHealthyTime":0,"ProgressDeadline":0,"Stagger":0},"VaultNamespace":"","Version":0,"VersionTag":null}',NULL,NULL,0);
CREATE TABLE job_summaries (
  namespace TEXT NOT NULL,
  job_id TEXT NOT NULL,
  record TEXT NOT NULL,
  PRIMARY KEY (namespace, job_id),
  FOREIGN KEY (namespace, job_id) REFERENCES jobs (namespace, id) ON DELETE CASCADE
) STRICT, WITHOUT ROWID;
INSERT INTO "job_summaries" VALUES('default','holder','{"namespace":"default","jobId":"holder","groups":[{"group":"app","queued":0,"pending":0,"running":1,"complete":0,"failed":0,"lost":0,"unknown":0}],"createIndex":38,"modifyIndex":42}');
INSERT INTO "job_summaries" VALUES('default','next','{"namespace":"default","jobId":"next","groups":[{"group":"app","queued":1,"pending":0,"running":0,"complete":0,"failed":0,"lost":0,"unknown":0}],"createIndex":44,"modifyIndex":46}');
INSERT INTO "job_summaries" VALUES('default','nightly','{"namespace":"default","jobId":"nightly","groups":[{"group":"app","queued":0,"pending":0,"running":0,"complete":0,"failed":0,"lost":0,"unknown":0}],"createIndex":66,"modifyIndex":66}');
INSERT INTO "job_summaries" VALUES('default','plugin-ebs-monolith','{"namespace":"default","jobId":"plugin-ebs-monolith","groups":[{"group":"csi","queued":0,"pending":0,"running":1,"complete":0,"failed":0,"lost":0,"unknown":0}],"createIndex":23,"modifyIndex":26}');
INSERT INTO "job_summaries" VALUES('default','plugin-sim-monolith','{"namespace":"default","jobId":"plugin-sim-monolith","groups":[{"group":"csi","queued":0,"pending":0,"running":1,"complete":1,"failed":0,"lost":0,"unknown":0}],"createIndex":4,"modifyIndex":17}');
INSERT INTO "job_summaries" VALUES('default','sticky','{"namespace":"default","jobId":"sticky","groups":[{"group":"app","queued":0,"pending":0,"running":1,"complete":0,"failed":0,"lost":0,"unknown":0}],"createIndex":59,"modifyIndex":62}');
CREATE TABLE evaluations (
  id TEXT PRIMARY KEY,
  namespace TEXT NOT NULL,
  job_id TEXT NOT NULL,
  status TEXT NOT NULL CHECK (status IN ('pending', 'blocked', 'complete', 'canceled')),
  create_index INTEGER NOT NULL,
  record TEXT NOT NULL
) STRICT;
INSERT INTO "evaluations" VALUES('4ccac017-abfa-868f-ae2f-0d5ac9c5f2cf','default','plugin-sim-monolith','complete',4,'{"id":"4ccac017-abfa-868f-ae2f-0d5ac9c5f2cf","namespace":"default","jobId":"plugin-sim-monolith","type":"system","priority":50,"triggeredBy":"job-register","status":"complete","createTime":1735689600000,"modifyTime":1735689600000,"createIndex":4,"modifyIndex":6,"jobModifyIndex":4,"outcomes":[{"group":"csi","updates":{"place":1,"stop":0,"migrate":0,"inPlace":0,"destructive":0,"canary":0,"ignore":0,"rescheduleLater":0,"disconnect":0,"reconnect":0},"queued":0}],"snapshotIndex":4,"deploymentId":"27755725-3c44-d09e-7277-05f742d3551d"}');
INSERT INTO "evaluations" VALUES('7f9afdb3-11ed-e055-d8d9-c532e5efd6c1','default','plugin-sim-monolith','complete',10,'{"id":"7f9afdb3-11ed-e055-d8d9-c532e5efd6c1","namespace":"default","jobId":"plugin-sim-monolith","type":"system","priority":50,"triggeredBy":"deployment-watcher","status":"complete","createTime":1735689600000,"modifyTime":1735689600000,"createIndex":10,"modifyIndex":12,"deploymentId":"27755725-3c44-d09e-7277-05f742d3551d","outcomes":[{"group":"csi","updates":{"place":1,"stop":0,"migrate":0,"inPlace":0,"destructive":0,"canary":0,"ignore":1,"rescheduleLater":0,"disconnect":0,"reconnect":0},"queued":0}],"snapshotIndex":10}');
INSERT INTO "evaluations" VALUES('98290a25-8389-4163-2d30-597a86a9fc13','default','plugin-sim-monolith','complete',13,'{"id":"98290a25-8389-4163-2d30-597a86a9fc13","namespace":"default","jobId":"plugin-sim-monolith","type":"system","priority":50,"triggeredBy":"job-register","status":"complete","createTime":1735689600000,"modifyTime":1735689600000,"createIndex":13,"modifyIndex":15,"jobModifyIndex":13,"outcomes":[{"group":"csi","updates":{"place":1,"stop":0,"migrate":0,"inPlace":0,"destructive":1,"canary":0,"ignore":0,"rescheduleLater":0,"disconnect":0,"reconnect":0},"queued":0}],"snapshotIndex":13,"deploymentId":"c84a3918-c81f-06b7-64e3-fbf6858b38cb"}');
INSERT INTO "evaluations" VALUES('bf0de66e-2b2e-b01f-2a65-2afb48a04928','default','plugin-sim-monolith','complete',20,'{"id":"bf0de66e-2b2e-b01f-2a65-2afb48a04928","namespace":"default","jobId":"plugin-sim-monolith","type":"system","priority":50,"triggeredBy":"deployment-watcher","status":"complete","createTime":1735689600000,"modifyTime":1735689600000,"createIndex":20,"modifyIndex":22,"deploymentId":"c84a3918-c81f-06b7-64e3-fbf6858b38cb","outcomes":[{"group":"csi","updates":{"place":1,"stop":0,"migrate":0,"inPlace":0,"destructive":0,"canary":0,"ignore":1,"rescheduleLater":0,"disconnect":0,"reconnect":0},"queued":0}],"snapshotIndex":20}');
INSERT INTO "evaluations" VALUES('10c02112-1d9a-d330-6fd0-a421e6a3571f','default','plugin-ebs-monolith','complete',23,'{"id":"10c02112-1d9a-d330-6fd0-a421e6a3571f","namespace":"default","jobId":"plugin-ebs-monolith","type":"system","priority":50,"triggeredBy":"job-register","status":"complete","createTime":1735689600000,"modifyTime":1735689600000,"createIndex":23,"modifyIndex":25,"jobModifyIndex":23,"outcomes":[{"group":"csi","updates":{"place":1,"stop":0,"migrate":0,"inPlace":0,"destructive":0,"canary":0,"ignore":0,"rescheduleLater":0,"disconnect":0,"reconnect":0},"queued":0}],"snapshotIndex":23,"deploymentId":"13680204-5c48-2fc8-5d1c-afea38aaf79f"}');
INSERT INTO "evaluations" VALUES('445476df-a5d2-9826-52f8-9c066a94594d','default','plugin-ebs-monolith','complete',29,'{"id":"445476df-a5d2-9826-52f8-9c066a94594d","namespace":"default","jobId":"plugin-ebs-monolith","type":"system","priority":50,"triggeredBy":"deployment-watcher","status":"complete","createTime":1735689600000,"modifyTime":1735689600000,"createIndex":29,"modifyIndex":31,"deploymentId":"13680204-5c48-2fc8-5d1c-afea38aaf79f","outcomes":[{"group":"csi","updates":{"place":1,"stop":0,"migrate":0,"inPlace":0,"destructive":0,"canary":0,"ignore":1,"rescheduleLater":0,"disconnect":0,"reconnect":0},"queued":0}],"snapshotIndex":29}');
INSERT INTO "evaluations" VALUES('58ee1c6a-0d40-daaa-039a-f771beca8657','default','holder','complete',38,'{"id":"58ee1c6a-0d40-daaa-039a-f771beca8657","namespace":"default","jobId":"holder","type":"service","priority":50,"triggeredBy":"job-register","status":"complete","createTime":1735689600000,"modifyTime":1735689600000,"createIndex":38,"modifyIndex":40,"jobModifyIndex":38,"outcomes":[{"group":"app","updates":{"place":1,"stop":0,"migrate":0,"inPlace":0,"destructive":0,"canary":0,"ignore":0,"rescheduleLater":0,"disconnect":0,"reconnect":0},"queued":0}],"snapshotIndex":38}');
INSERT INTO "evaluations" VALUES('515f6c1e-b38e-3788-6c2d-edf7863f354f','default','next','complete',44,'{"id":"515f6c1e-b38e-3788-6c2d-edf7863f354f","namespace":"default","jobId":"next","type":"service","priority":50,"triggeredBy":"job-register","status":"complete","createTime":1735689600000,"modifyTime":1735689600000,"createIndex":44,"modifyIndex":46,"jobModifyIndex":44,"outcomes":[{"group":"app","updates":{"place":1,"stop":0,"migrate":0,"inPlace":0,"destructive":0,"canary":0,"ignore":0,"rescheduleLater":0,"disconnect":0,"reconnect":0},"queued":1,"failure":{"pool":"default","available":{"dc1":1},"evaluated":1,"filtered":{"CSI volume db has exhausted its available writer claims":1},"coalesced":0}}],"snapshotIndex":44,"blockedEval":"7a222753-1c32-ade0-36ab-2338eb042868"}');
INSERT INTO "evaluations" VALUES('7a222753-1c32-ade0-36ab-2338eb042868','default','next','blocked',45,'{"id":"7a222753-1c32-ade0-36ab-2338eb042868","namespace":"default","jobId":"next","type":"service","priority":50,"triggeredBy":"queued-allocs","status":"blocked","createTime":1735689600000,"modifyTime":1735689600000,"createIndex":45,"modifyIndex":45,"outcomes":[{"group":"app","updates":{"place":1,"stop":0,"migrate":0,"inPlace":0,"destructive":0,"canary":0,"ignore":0,"rescheduleLater":0,"disconnect":0,"reconnect":0},"queued":1,"failure":{"pool":"default","available":{"dc1":1},"evaluated":1,"filtered":{"CSI volume db has exhausted its available writer claims":1},"coalesced":0}}],"statusDescription":"created to place remaining allocations","previousEval":"515f6c1e-b38e-3788-6c2d-edf7863f354f","jobModifyIndex":44,"snapshotIndex":44,"escapesClass":false}');
INSERT INTO "evaluations" VALUES('2b1509ce-0faa-f6e5-79cc-c4625a718080','default','plugin-sim-monolith','complete',48,'{"id":"2b1509ce-0faa-f6e5-79cc-c4625a718080","namespace":"default","jobId":"plugin-sim-monolith","type":"system","priority":50,"triggeredBy":"node-update","status":"complete","createTime":1735689600000,"modifyTime":1735689600000,"createIndex":48,"modifyIndex":49,"nodeId":"30f9d41a-375c-78fc-7333-05e2bbeff3fe","nodeModifyIndex":47,"outcomes":[{"group":"csi","updates":{"place":1,"stop":0,"migrate":0,"inPlace":0,"destructive":0,"canary":0,"ignore":1,"rescheduleLater":0,"disconnect":0,"reconnect":0},"queued":0}],"snapshotIndex":48,"deploymentId":"c84a3918-c81f-06b7-64e3-fbf6858b38cb"}');
INSERT INTO "evaluations" VALUES('ad73bacd-e84a-c2d6-be37-770ad00807f2','default','plugin-ebs-monolith','complete',48,'{"id":"ad73bacd-e84a-c2d6-be37-770ad00807f2","namespace":"default","jobId":"plugin-ebs-monolith","type":"system","priority":50,"triggeredBy":"node-update","status":"complete","createTime":1735689600000,"modifyTime":1735689600000,"createIndex":48,"modifyIndex":50,"nodeId":"30f9d41a-375c-78fc-7333-05e2bbeff3fe","nodeModifyIndex":47,"outcomes":[{"group":"csi","updates":{"place":1,"stop":0,"migrate":0,"inPlace":0,"destructive":0,"canary":0,"ignore":1,"rescheduleLater":0,"disconnect":0,"reconnect":0},"queued":0}],"snapshotIndex":49,"deploymentId":"13680204-5c48-2fc8-5d1c-afea38aaf79f"}');
INSERT INTO "evaluations" VALUES('253f299a-eb48-5028-6ea1-aac932adef78','default','holder','complete',48,'{"id":"253f299a-eb48-5028-6ea1-aac932adef78","namespace":"default","jobId":"holder","type":"service","priority":50,"triggeredBy":"node-update","status":"complete","createTime":1735689600000,"modifyTime":1735689600000,"createIndex":48,"modifyIndex":51,"nodeId":"30f9d41a-375c-78fc-7333-05e2bbeff3fe","nodeModifyIndex":47,"outcomes":[{"group":"app","updates":{"place":0,"stop":0,"migrate":0,"inPlace":0,"destructive":0,"canary":0,"ignore":1,"rescheduleLater":0,"disconnect":0,"reconnect":0},"queued":0}],"snapshotIndex":50}');
INSERT INTO "evaluations" VALUES('9b9f23a2-11bc-dc3e-be45-96fb7940b842','default','plugin-sim-monolith','complete',55,'{"id":"9b9f23a2-11bc-dc3e-be45-96fb7940b842","namespace":"default","jobId":"plugin-sim-monolith","type":"system","priority":50,"triggeredBy":"node-update","status":"complete","createTime":1735689600000,"modifyTime":1735689600000,"createIndex":55,"modifyIndex":56,"nodeId":"30f9d41a-375c-78fc-7333-05e2bbeff3fe","nodeModifyIndex":54,"outcomes":[{"group":"csi","updates":{"place":1,"stop":0,"migrate":0,"inPlace":0,"destructive":0,"canary":0,"ignore":1,"rescheduleLater":0,"disconnect":0,"reconnect":0},"queued":0}],"snapshotIndex":55,"deploymentId":"c84a3918-c81f-06b7-64e3-fbf6858b38cb"}');
INSERT INTO "evaluations" VALUES('5ee61f40-7cba-56b6-74fb-d020c643e4d1','default','plugin-ebs-monolith','complete',55,'{"id":"5ee61f40-7cba-56b6-74fb-d020c643e4d1","namespace":"default","jobId":"plugin-ebs-monolith","type":"system","priority":50,"triggeredBy":"node-update","status":"complete","createTime":1735689600000,"modifyTime":1735689600000,"createIndex":55,"modifyIndex":57,"nodeId":"30f9d41a-375c-78fc-7333-05e2bbeff3fe","nodeModifyIndex":54,"outcomes":[{"group":"csi","updates":{"place":1,"stop":0,"migrate":0,"inPlace":0,"destructive":0,"canary":0,"ignore":1,"rescheduleLater":0,"disconnect":0,"reconnect":0},"queued":0}],"snapshotIndex":56,"deploymentId":"13680204-5c48-2fc8-5d1c-afea38aaf79f"}');
INSERT INTO "evaluations" VALUES('ce5acc89-e5f2-bea6-49c5-4b79329e5e88','default','holder','complete',55,'{"id":"ce5acc89-e5f2-bea6-49c5-4b79329e5e88","namespace":"default","jobId":"holder","type":"service","priority":50,"triggeredBy":"node-update","status":"complete","createTime":1735689600000,"modifyTime":1735689600000,"createIndex":55,"modifyIndex":58,"nodeId":"30f9d41a-375c-78fc-7333-05e2bbeff3fe","nodeModifyIndex":54,"outcomes":[{"group":"app","updates":{"place":0,"stop":0,"migrate":0,"inPlace":0,"destructive":0,"canary":0,"ignore":1,"rescheduleLater":0,"disconnect":0,"reconnect":0},"queued":0}],"snapshotIndex":57}');
INSERT INTO "evaluations" VALUES('6c8d962b-c8e9-56ec-efb5-c3234a41ce27','default','sticky','complete',59,'{"id":"6c8d962b-c8e9-56ec-efb5-c3234a41ce27","namespace":"default","jobId":"sticky","type":"service","priority":50,"triggeredBy":"job-register","status":"complete","createTime":1735689600000,"modifyTime":1735689600000,"createIndex":59,"modifyIndex":61,"jobModifyIndex":59,"outcomes":[{"group":"app","updates":{"place":1,"stop":0,"migrate":0,"inPlace":0,"destructive":0,"canary":0,"ignore":0,"rescheduleLater":0,"disconnect":0,"reconnect":0},"queued":0}],"snapshotIndex":59,"deploymentId":"4ff4a5d0-7cca-4762-0ecb-26d282b2b9aa"}');
INSERT INTO "evaluations" VALUES('5985541f-eb13-3c35-39e0-fad579cbf580','default','sticky','complete',63,'{"id":"5985541f-eb13-3c35-39e0-fad579cbf580","namespace":"default","jobId":"sticky","type":"service","priority":50,"triggeredBy":"deployment-watcher","status":"complete","createTime":1735689600000,"modifyTime":1735689600000,"createIndex":63,"modifyIndex":65,"deploymentId":"4ff4a5d0-7cca-4762-0ecb-26d282b2b9aa","outcomes":[{"group":"app","updates":{"place":0,"stop":0,"migrate":0,"inPlace":0,"destructive":0,"canary":0,"ignore":1,"rescheduleLater":0,"disconnect":0,"reconnect":0},"queued":0}],"snapshotIndex":63}');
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
  record TEXT NOT NULL, position INTEGER NOT NULL DEFAULT 0,
  FOREIGN KEY (namespace, job_id) REFERENCES jobs (namespace, id) DEFERRABLE INITIALLY DEFERRED
) STRICT;
INSERT INTO "allocations" VALUES('43880b2d-c2ee-ed00-00b8-44c99228009b','default','plugin-sim-monolith',0,'csi','30f9d41a-375c-78fc-7333-05e2bbeff3fe',0,0,5,'{"id":"43880b2d-c2ee-ed00-00b8-44c99228009b","namespace":"default","jobId":"plugin-sim-monolith","jobType":"system","jobVersion":0,"group":"csi","index":0,"nodeId":"30f9d41a-375c-78fc-7333-05e2bbeff3fe","nodeName":"node-1","reservation":{"cpu":20,"memory":256,"disk":300},"evalId":"4ccac017-abfa-868f-ae2f-0d5ac9c5f2cf","volumeIds":[],"desiredStatus":"stop","desiredDescription":"alloc is being updated due to job update","clientStatus":"complete","clientDescription":"All tasks have completed","transition":{},"tasks":[{"name":"plugin","state":"dead","failed":false,"startedAt":1735689600000,"finishedAt":1735689600000,"events":[{"type":"Received","time":1735689600000},{"type":"Task Setup","time":1735689600000},{"type":"Started","time":1735689600000},{"type":"Plugin became healthy","message":"plugin: sim","time":1735689600000},{"type":"Killing","timeout":5000000000,"time":1735689600000},{"type":"Terminated","code":130,"signal":2,"time":1735689600000},{"type":"Killed","time":1735689600000}]}],"deploymentId":"27755725-3c44-d09e-7277-05f742d3551d","deploymentStatus":{"canary":false,"healthy":true,"time":1735689600000,"modifyIndex":7},"previousId":"","nextId":"cc3cec6a-401a-e65c-6a74-cad9460c466b","followupEvalId":"","reschedules":[],"metrics":{"pool":"","available":{"dc1":1},"evaluated":1,"filtered":{},"coalesced":0},"createTime":1735689600000,"modifyTime":1735689600000,"createIndex":5,"modifyIndex":16,"allocModifyIndex":14}',0);
INSERT INTO "allocations" VALUES('cc3cec6a-401a-e65c-6a74-cad9460c466b','default','plugin-sim-monolith',1,'csi','30f9d41a-375c-78fc-7333-05e2bbeff3fe',1,1,14,'{"id":"cc3cec6a-401a-e65c-6a74-cad9460c466b","namespace":"default","jobId":"plugin-sim-monolith","jobType":"system","jobVersion":1,"group":"csi","index":0,"nodeId":"30f9d41a-375c-78fc-7333-05e2bbeff3fe","nodeName":"node-1","reservation":{"cpu":20,"memory":256,"disk":300},"evalId":"98290a25-8389-4163-2d30-597a86a9fc13","volumeIds":[],"desiredStatus":"run","desiredDescription":"","clientStatus":"running","clientDescription":"Tasks are running","transition":{},"tasks":[{"name":"plugin","state":"running","failed":false,"startedAt":1735689600000,"finishedAt":null,"events":[{"type":"Received","time":1735689600000},{"type":"Task Setup","time":1735689600000},{"type":"Started","time":1735689600000},{"type":"Plugin became healthy","message":"plugin: sim","time":1735689600000}]}],"deploymentId":"c84a3918-c81f-06b7-64e3-fbf6858b38cb","deploymentStatus":{"canary":false,"healthy":true,"time":1735689600000,"modifyIndex":17},"previousId":"43880b2d-c2ee-ed00-00b8-44c99228009b","nextId":"","followupEvalId":"","reschedules":[],"metrics":{"pool":"","available":{"dc1":1},"evaluated":1,"filtered":{},"coalesced":0},"createTime":1735689600000,"modifyTime":1735689600000,"createIndex":14,"modifyIndex":18,"allocModifyIndex":14}',0);
INSERT INTO "allocations" VALUES('5be035e8-9973-5076-09bf-6d3e6a7bea0e','default','plugin-ebs-monolith',0,'csi','30f9d41a-375c-78fc-7333-05e2bbeff3fe',1,1,24,'{"id":"5be035e8-9973-5076-09bf-6d3e6a7bea0e","namespace":"default","jobId":"plugin-ebs-monolith","jobType":"system","jobVersion":0,"group":"csi","index":0,"nodeId":"30f9d41a-375c-78fc-7333-05e2bbeff3fe","nodeName":"node-1","reservation":{"cpu":20,"memory":256,"disk":300},"evalId":"10c02112-1d9a-d330-6fd0-a421e6a3571f","volumeIds":[],"desiredStatus":"run","desiredDescription":"","clientStatus":"running","clientDescription":"Tasks are running","transition":{},"tasks":[{"name":"plugin","state":"running","failed":false,"startedAt":1735689600000,"finishedAt":null,"events":[{"type":"Received","time":1735689600000},{"type":"Task Setup","time":1735689600000},{"type":"Started","time":1735689600000},{"type":"Plugin became healthy","message":"plugin: ebs","time":1735689600000}]}],"deploymentId":"13680204-5c48-2fc8-5d1c-afea38aaf79f","deploymentStatus":{"canary":false,"healthy":true,"time":1735689600000,"modifyIndex":26},"previousId":"","nextId":"","followupEvalId":"","reschedules":[],"metrics":{"pool":"","available":{"dc1":1},"evaluated":1,"filtered":{},"coalesced":0},"createTime":1735689600000,"modifyTime":1735689600000,"createIndex":24,"modifyIndex":27,"allocModifyIndex":24}',0);
INSERT INTO "allocations" VALUES('f6795e67-756c-25bc-1766-030112ef9104','default','holder',0,'app','30f9d41a-375c-78fc-7333-05e2bbeff3fe',1,1,39,'{"id":"f6795e67-756c-25bc-1766-030112ef9104","namespace":"default","jobId":"holder","jobType":"service","jobVersion":0,"group":"app","index":0,"nodeId":"30f9d41a-375c-78fc-7333-05e2bbeff3fe","nodeName":"node-1","reservation":{"cpu":20,"memory":32,"disk":300},"evalId":"58ee1c6a-0d40-daaa-039a-f771beca8657","volumeIds":["db"],"desiredStatus":"run","desiredDescription":"","clientStatus":"running","clientDescription":"Tasks are running","transition":{},"tasks":[{"name":"sleep","state":"running","failed":false,"startedAt":1735689600000,"finishedAt":null,"events":[{"type":"Received","time":1735689600000},{"type":"Task Setup","time":1735689600000},{"type":"Started","time":1735689600000}]}],"deploymentStatus":{"canary":false,"healthy":true,"time":1735689600000,"modifyIndex":42},"previousId":"","nextId":"","followupEvalId":"","reschedules":[],"metrics":{"pool":"default","available":{"dc1":1},"evaluated":1,"filtered":{},"coalesced":0},"createTime":1735689600000,"modifyTime":1735689600000,"createIndex":39,"modifyIndex":42,"allocModifyIndex":39}',0);
INSERT INTO "allocations" VALUES('4ec1a41c-be2b-b93d-c1d0-7f548e8aa3d5','default','sticky',0,'app','30f9d41a-375c-78fc-7333-05e2bbeff3fe',1,1,60,'{"id":"4ec1a41c-be2b-b93d-c1d0-7f548e8aa3d5","namespace":"default","jobId":"sticky","jobType":"service","jobVersion":0,"group":"app","index":0,"nodeId":"30f9d41a-375c-78fc-7333-05e2bbeff3fe","nodeName":"node-1","reservation":{"cpu":20,"memory":32,"disk":300},"evalId":"6c8d962b-c8e9-56ec-efb5-c3234a41ce27","volumeIds":[],"desiredStatus":"run","desiredDescription":"","clientStatus":"running","clientDescription":"Tasks are running","transition":{},"tasks":[{"name":"sleep","state":"running","failed":false,"startedAt":1735689600000,"finishedAt":null,"events":[{"type":"Received","time":1735689600000},{"type":"Task Setup","time":1735689600000},{"type":"Started","time":1735689600000}]}],"deploymentId":"4ff4a5d0-7cca-4762-0ecb-26d282b2b9aa","previousId":"","nextId":"","followupEvalId":"","reschedules":[],"metrics":{"pool":"default","available":{"dc1":1},"evaluated":1,"filtered":{},"coalesced":0},"createTime":1735689600000,"modifyTime":1735689600000,"createIndex":60,"modifyIndex":62,"allocModifyIndex":60,"deploymentStatus":{"canary":false,"healthy":true,"time":1735689600000,"modifyIndex":62}}',0);
CREATE TABLE plugins (
  id TEXT PRIMARY KEY CHECK (id <> ''),
  record TEXT NOT NULL
) STRICT, WITHOUT ROWID;
INSERT INTO "plugins" VALUES('ebs','{"id":"ebs","provider":"ebs.csi.aws.com","version":"v1.64.0","controllerRequired":true,"controller":{"pluginId":"ebs","role":"controller","nodeId":"30f9d41a-375c-78fc-7333-05e2bbeff3fe","provider":"ebs.csi.aws.com","version":"v1.64.0","capabilities":["CREATE_DELETE_VOLUME","PUBLISH_UNPUBLISH_VOLUME","CREATE_DELETE_SNAPSHOT","LIST_SNAPSHOTS","CLONE_VOLUME","EXPAND_VOLUME"],"nodeCapabilities":["STAGE_UNSTAGE_VOLUME","EXPAND_VOLUME","GET_VOLUME_STATS"],"externalNodeId":"i-0b06bd550690a3c46","maxVolumes":26,"topology":{"topology.ebs.csi.aws.com/zone":"us-east-1a","topology.kubernetes.io/zone":"us-east-1a","kubernetes.io/os":"linux"},"mounts":true,"type":"monolith","allocationId":"5be035e8-9973-5076-09bf-6d3e6a7bea0e","running":true,"healthy":true,"directory":"/local/csi","updateTime":1735689600000},"jobs":[{"namespace":"default","id":"plugin-ebs-monolith","role":"controller","expected":1},{"namespace":"default","id":"plugin-ebs-monolith","role":"node","expected":1}],"controllersHealthy":1,"controllersExpected":1,"nodesHealthy":1,"nodesExpected":1,"createTime":1735689600000,"modifyTime":1735689600000,"createIndex":23,"modifyIndex":28}');
INSERT INTO "plugins" VALUES('sim','{"id":"sim","provider":"sim.csi.example.com","version":"1.0.0","controllerRequired":true,"controller":{"pluginId":"sim","role":"controller","nodeId":"30f9d41a-375c-78fc-7333-05e2bbeff3fe","provider":"sim.csi.example.com","version":"1.0.0","capabilities":["CREATE_DELETE_VOLUME","PUBLISH_UNPUBLISH_VOLUME","LIST_VOLUMES","CREATE_DELETE_SNAPSHOT","LIST_SNAPSHOTS","CLONE_VOLUME","PUBLISH_READONLY","EXPAND_VOLUME","LIST_VOLUMES_PUBLISHED_NODES"],"nodeCapabilities":["STAGE_UNSTAGE_VOLUME","EXPAND_VOLUME"],"externalNodeId":"node-1","maxVolumes":0,"topology":{"zone":"a"},"mounts":false,"type":"monolith","allocationId":"cc3cec6a-401a-e65c-6a74-cad9460c466b","running":true,"healthy":true,"directory":"/local/csi","updateTime":1735689600000},"jobs":[{"namespace":"default","id":"plugin-sim-monolith","role":"controller","expected":1},{"namespace":"default","id":"plugin-sim-monolith","role":"node","expected":1}],"controllersHealthy":1,"controllersExpected":1,"nodesHealthy":1,"nodesExpected":1,"createTime":1735689600000,"modifyTime":1735689600000,"createIndex":4,"modifyIndex":19}');
CREATE TABLE plugin_instances (
  plugin_id TEXT NOT NULL,
  role TEXT NOT NULL CHECK (role IN ('controller', 'node')),
  node_id TEXT NOT NULL REFERENCES nodes (id) ON DELETE CASCADE,
  is_running INTEGER NOT NULL,
  is_healthy INTEGER NOT NULL CHECK (is_healthy <= is_running),
  record TEXT NOT NULL,
  PRIMARY KEY (node_id, plugin_id, role)
) STRICT;
INSERT INTO "plugin_instances" VALUES('sim','controller','30f9d41a-375c-78fc-7333-05e2bbeff3fe',1,1,'{"pluginId":"sim","role":"controller","nodeId":"30f9d41a-375c-78fc-7333-05e2bbeff3fe","provider":"sim.csi.example.com","version":"1.0.0","capabilities":["CREATE_DELETE_VOLUME","PUBLISH_UNPUBLISH_VOLUME","LIST_VOLUMES","CREATE_DELETE_SNAPSHOT","LIST_SNAPSHOTS","CLONE_VOLUME","PUBLISH_READONLY","EXPAND_VOLUME","LIST_VOLUMES_PUBLISHED_NODES"],"nodeCapabilities":["STAGE_UNSTAGE_VOLUME","EXPAND_VOLUME"],"externalNodeId":"node-1","maxVolumes":0,"topology":{"zone":"a"},"mounts":false,"type":"monolith","allocationId":"cc3cec6a-401a-e65c-6a74-cad9460c466b","running":true,"healthy":true,"directory":"/local/csi","updateTime":1735689600000}');
INSERT INTO "plugin_instances" VALUES('sim','node','30f9d41a-375c-78fc-7333-05e2bbeff3fe',1,1,'{"pluginId":"sim","role":"node","nodeId":"30f9d41a-375c-78fc-7333-05e2bbeff3fe","provider":"sim.csi.example.com","version":"1.0.0","capabilities":["CREATE_DELETE_VOLUME","PUBLISH_UNPUBLISH_VOLUME","LIST_VOLUMES","CREATE_DELETE_SNAPSHOT","LIST_SNAPSHOTS","CLONE_VOLUME","PUBLISH_READONLY","EXPAND_VOLUME","LIST_VOLUMES_PUBLISHED_NODES"],"nodeCapabilities":["STAGE_UNSTAGE_VOLUME","EXPAND_VOLUME"],"externalNodeId":"node-1","maxVolumes":0,"topology":{"zone":"a"},"mounts":false,"type":"monolith","allocationId":"cc3cec6a-401a-e65c-6a74-cad9460c466b","running":true,"healthy":true,"directory":"/local/csi","updateTime":1735689600000}');
INSERT INTO "plugin_instances" VALUES('ebs','controller','30f9d41a-375c-78fc-7333-05e2bbeff3fe',1,1,'{"pluginId":"ebs","role":"controller","nodeId":"30f9d41a-375c-78fc-7333-05e2bbeff3fe","provider":"ebs.csi.aws.com","version":"v1.64.0","capabilities":["CREATE_DELETE_VOLUME","PUBLISH_UNPUBLISH_VOLUME","CREATE_DELETE_SNAPSHOT","LIST_SNAPSHOTS","CLONE_VOLUME","EXPAND_VOLUME"],"nodeCapabilities":["STAGE_UNSTAGE_VOLUME","EXPAND_VOLUME","GET_VOLUME_STATS"],"externalNodeId":"i-0b06bd550690a3c46","maxVolumes":26,"topology":{"topology.ebs.csi.aws.com/zone":"us-east-1a","topology.kubernetes.io/zone":"us-east-1a","kubernetes.io/os":"linux"},"mounts":true,"type":"monolith","allocationId":"5be035e8-9973-5076-09bf-6d3e6a7bea0e","running":true,"healthy":true,"directory":"/local/csi","updateTime":1735689600000}');
INSERT INTO "plugin_instances" VALUES('ebs','node','30f9d41a-375c-78fc-7333-05e2bbeff3fe',1,1,'{"pluginId":"ebs","role":"node","nodeId":"30f9d41a-375c-78fc-7333-05e2bbeff3fe","provider":"ebs.csi.aws.com","version":"v1.64.0","capabilities":["CREATE_DELETE_VOLUME","PUBLISH_UNPUBLISH_VOLUME","CREATE_DELETE_SNAPSHOT","LIST_SNAPSHOTS","CLONE_VOLUME","EXPAND_VOLUME"],"nodeCapabilities":["STAGE_UNSTAGE_VOLUME","EXPAND_VOLUME","GET_VOLUME_STATS"],"externalNodeId":"i-0b06bd550690a3c46","maxVolumes":26,"topology":{"topology.ebs.csi.aws.com/zone":"us-east-1a","topology.kubernetes.io/zone":"us-east-1a","kubernetes.io/os":"linux"},"mounts":true,"type":"monolith","allocationId":"5be035e8-9973-5076-09bf-6d3e6a7bea0e","running":true,"healthy":true,"directory":"/local/csi","updateTime":1735689600000}');
CREATE TABLE claims (
  namespace TEXT NOT NULL,
  volume_id TEXT NOT NULL,
  allocation_id TEXT NOT NULL,
  plugin_id TEXT NOT NULL,
  node_id TEXT NOT NULL,
  mode TEXT NOT NULL CHECK (mode IN ('read', 'write')),
  state TEXT NOT NULL CHECK (state IN ('held', 'released', 'unpublishing', 'stuck')),
  record TEXT NOT NULL,
  PRIMARY KEY (allocation_id, volume_id),
  FOREIGN KEY (namespace, volume_id) REFERENCES volumes (namespace, id) DEFERRABLE INITIALLY DEFERRED
) STRICT;
INSERT INTO "claims" VALUES('default','db','f6795e67-756c-25bc-1766-030112ef9104','sim','30f9d41a-375c-78fc-7333-05e2bbeff3fe','write','held','{"namespace":"default","volumeId":"db","allocationId":"f6795e67-756c-25bc-1766-030112ef9104","pluginId":"sim","nodeId":"30f9d41a-375c-78fc-7333-05e2bbeff3fe","nodeName":"node-1","externalNodeId":"node-1","mode":"write","uses":[{"accessMode":"single-node-writer","attachmentMode":"file-system","readOnly":false}],"directory":{"inPlugin":"/local/csi","onNode":"/var/lib/nomad/client/csi/monolith/sim"},"state":"held","attached":true,"mounted":true}');
CREATE TABLE deployments (
  id TEXT PRIMARY KEY,
  namespace TEXT NOT NULL,
  job_id TEXT NOT NULL,
  create_index INTEGER NOT NULL,
  record TEXT NOT NULL,
  FOREIGN KEY (namespace, job_id) REFERENCES jobs (namespace, id) DEFERRABLE INITIALLY DEFERRED
) STRICT;
INSERT INTO "deployments" VALUES('27755725-3c44-d09e-7277-05f742d3551d','default','plugin-sim-monolith',5,'{"id":"27755725-3c44-d09e-7277-05f742d3551d","namespace":"default","jobId":"plugin-sim-monolith","jobVersion":0,"jobCreateIndex":4,"jobModifyIndex":4,"jobSpecModifyIndex":4,"evalPriority":50,"status":"successful","statusDescription":"Deployment completed successfully","groups":[{"name":"csi","autoPromote":false,"autoRevert":false,"progressDeadline":600000000000,"desiredTotal":1,"desiredCanaries":0,"promoted":false,"canaryIds":[],"placed":1,"healthy":1,"unhealthy":0,"progressBy":1735690200000}],"createTime":1735689600000,"modifyTime":0,"createIndex":5,"modifyIndex":11}');
INSERT INTO "deployments" VALUES('c84a3918-c81f-06b7-64e3-fbf6858b38cb','default','plugin-sim-monolith',14,'{"id":"c84a3918-c81f-06b7-64e3-fbf6858b38cb","namespace":"default","jobId":"plugin-sim-monolith","jobVersion":1,"jobCreateIndex":4,"jobModifyIndex":13,"jobSpecModifyIndex":13,"evalPriority":50,"status":"successful","statusDescription":"Deployment completed successfully","groups":[{"name":"csi","autoPromote":false,"autoRevert":false,"progressDeadline":600000000000,"desiredTotal":1,"desiredCanaries":0,"promoted":false,"canaryIds":[],"placed":1,"healthy":1,"unhealthy":0,"progressBy":1735690200000}],"createTime":1735689600000,"modifyTime":0,"createIndex":14,"modifyIndex":21}');
INSERT INTO "deployments" VALUES('13680204-5c48-2fc8-5d1c-afea38aaf79f','default','plugin-ebs-monolith',24,'{"id":"13680204-5c48-2fc8-5d1c-afea38aaf79f","namespace":"default","jobId":"plugin-ebs-monolith","jobVersion":0,"jobCreateIndex":23,"jobModifyIndex":23,"jobSpecModifyIndex":23,"evalPriority":50,"status":"successful","statusDescription":"Deployment completed successfully","groups":[{"name":"csi","autoPromote":false,"autoRevert":false,"progressDeadline":600000000000,"desiredTotal":1,"desiredCanaries":0,"promoted":false,"canaryIds":[],"placed":1,"healthy":1,"unhealthy":0,"progressBy":1735690200000}],"createTime":1735689600000,"modifyTime":0,"createIndex":24,"modifyIndex":30}');
INSERT INTO "deployments" VALUES('4ff4a5d0-7cca-4762-0ecb-26d282b2b9aa','default','sticky',60,'{"id":"4ff4a5d0-7cca-4762-0ecb-26d282b2b9aa","namespace":"default","jobId":"sticky","jobVersion":0,"jobCreateIndex":59,"jobModifyIndex":59,"jobSpecModifyIndex":59,"evalPriority":50,"status":"successful","statusDescription":"Deployment completed successfully","groups":[{"name":"app","autoPromote":false,"autoRevert":false,"progressDeadline":600000000000,"desiredTotal":1,"desiredCanaries":0,"promoted":false,"canaryIds":[],"placed":1,"healthy":1,"unhealthy":0,"progressBy":1735690200000}],"createTime":1735689600000,"modifyTime":0,"createIndex":60,"modifyIndex":64}');
CREATE TABLE scaling_events (
  namespace TEXT NOT NULL,
  job_id TEXT NOT NULL,
  task_group TEXT NOT NULL,
  record TEXT NOT NULL,
  FOREIGN KEY (namespace, job_id) REFERENCES jobs (namespace, id) ON DELETE CASCADE
) STRICT;
CREATE TABLE scaling_policies (
  id TEXT PRIMARY KEY,
  namespace TEXT NOT NULL,
  job_id TEXT NOT NULL,
  record TEXT NOT NULL,
  FOREIGN KEY (namespace, job_id) REFERENCES jobs (namespace, id) DEFERRABLE INITIALLY DEFERRED
) STRICT;
CREATE TABLE exit_rules (
  number INTEGER PRIMARY KEY,
  record TEXT
) STRICT;
INSERT INTO "exit_rules" VALUES(1,'{"id":"exit-1","job":"nightly","code":0}');
CREATE TABLE dispatch_tokens (
  namespace TEXT NOT NULL,
  job_id TEXT NOT NULL,
  parent_id TEXT NOT NULL,
  token TEXT NOT NULL,
  PRIMARY KEY (namespace, job_id),
  UNIQUE (namespace, parent_id, token),
  FOREIGN KEY (namespace, job_id) REFERENCES jobs (namespace, id) ON DELETE CASCADE
) STRICT, WITHOUT ROWID;
CREATE TABLE sim_serials (
  plugin TEXT PRIMARY KEY,
  last INTEGER NOT NULL
) STRICT, WITHOUT ROWID;
CREATE TABLE sim_mounts (
  plugin TEXT NOT NULL,
  volume TEXT NOT NULL,
  endpoint TEXT NOT NULL,
  path TEXT NOT NULL,
  node TEXT NOT NULL,
  PRIMARY KEY (plugin, volume, endpoint, path)
) STRICT, WITHOUT ROWID;
CREATE TABLE unmounts (
  allocation_id TEXT NOT NULL,
  volume_id TEXT NOT NULL,
  record TEXT NOT NULL,
  UNIQUE (allocation_id, volume_id)
) STRICT;
CREATE TABLE node_pools (
  name TEXT PRIMARY KEY CHECK (name NOT IN ('', 'all', 'default')),
  record TEXT NOT NULL
) STRICT, WITHOUT ROWID;
INSERT INTO "node_pools" VALUES('storage','{"name":"storage","description":"","meta":null,"identityTtl":86400000000000,"isDeclared":true,"createIndex":52,"modifyIndex":52}');
CREATE TABLE node_reports (
  node_id TEXT NOT NULL,
  subject TEXT,
  record TEXT NOT NULL
) STRICT;
CREATE TABLE node_volumes (
  node_id TEXT NOT NULL,
  name TEXT NOT NULL,
  record TEXT NOT NULL,
  PRIMARY KEY (node_id, name)
) STRICT, WITHOUT ROWID;
INSERT INTO "node_volumes" VALUES('30f9d41a-375c-78fc-7333-05e2bbeff3fe','certs','{"nodeId":"30f9d41a-375c-78fc-7333-05e2bbeff3fe","name":"certs","volumeId":"","path":"/srv/certs","readOnly":true}');
INSERT INTO "node_volumes" VALUES('30f9d41a-375c-78fc-7333-05e2bbeff3fe','scratch','{"nodeId":"30f9d41a-375c-78fc-7333-05e2bbeff3fe","name":"scratch","volumeId":"d12857b0-277b-7544-5b0f-1c3a73924e2c","path":"/var/lib/nomad/host_volumes/d12857b0-277b-7544-5b0f-1c3a73924e2c","readOnly":false}');
CREATE TABLE host_volumes (
  namespace TEXT NOT NULL,
  id TEXT NOT NULL,
  name TEXT NOT NULL CHECK (name <> ''),
  node_id TEXT NOT NULL,
  pool TEXT NOT NULL,
  record TEXT NOT NULL,
  PRIMARY KEY (namespace, id),
  UNIQUE (node_id, name)
) STRICT;
INSERT INTO "host_volumes" VALUES('default','d12857b0-277b-7544-5b0f-1c3a73924e2c','scratch','30f9d41a-375c-78fc-7333-05e2bbeff3fe','default','{"namespace":"default","id":"d12857b0-277b-7544-5b0f-1c3a73924e2c","name":"scratch","pluginId":"mkdir","nodeId":"30f9d41a-375c-78fc-7333-05e2bbeff3fe","pool":"default","hostPath":"/var/lib/nomad/host_volumes/d12857b0-277b-7544-5b0f-1c3a73924e2c","capacity":0,"requestedMin":0,"requestedMax":0,"capabilities":[{"accessMode":"single-node-writer","attachmentMode":"file-system"}],"parameters":null,"constraints":null,"createIndex":53,"modifyIndex":54,"isProvisioned":true,"state":"ready","createTime":1735689600000,"modifyTime":1735689600000}');
CREATE TABLE host_volume_uses (
  node_id TEXT NOT NULL,
  source TEXT NOT NULL,
  allocation_id TEXT NOT NULL,
  is_read_only INTEGER NOT NULL
) STRICT;
INSERT INTO "host_volume_uses" VALUES('30f9d41a-375c-78fc-7333-05e2bbeff3fe','scratch','4ec1a41c-be2b-b93d-c1d0-7f548e8aa3d5',0);
CREATE TABLE sticky_claims (
  namespace TEXT NOT NULL,
  job_id TEXT NOT NULL,
  task_group TEXT NOT NULL,
  volume_id TEXT NOT NULL,
  id TEXT NOT NULL UNIQUE,
  record TEXT NOT NULL,
  PRIMARY KEY (namespace, job_id, task_group, volume_id)
) STRICT;
INSERT INTO "sticky_claims" VALUES('default','sticky','app','d12857b0-277b-7544-5b0f-1c3a73924e2c','09320437-3fd7-db52-cf37-8b31f912979c','{"id":"09320437-3fd7-db52-cf37-8b31f912979c","namespace":"default","jobId":"sticky","group":"app","allocationId":"4ec1a41c-be2b-b93d-c1d0-7f548e8aa3d5","volumeId":"d12857b0-277b-7544-5b0f-1c3a73924e2c","volumeName":"scratch","createIndex":60,"modifyIndex":60}');
CREATE TABLE remote_effects (
  plugin TEXT NOT NULL,
  kind TEXT NOT NULL,
  name TEXT NOT NULL,
  -- The node whose socket takes the call that undoes it; empty for the controller.
  node TEXT NOT NULL,
  -- That call's request, secrets included.
  request TEXT NOT NULL, is_adopted INTEGER NOT NULL DEFAULT 0,
  UNIQUE (plugin, kind, name)
) STRICT;
CREATE TABLE work (
  subject TEXT NOT NULL,
  kind TEXT NOT NULL,
  state TEXT NOT NULL CHECK (state IN ('scheduled', 'asleep', 'taken')),
  due_at INTEGER,
  delay INTEGER,
  rank REAL NOT NULL DEFAULT 0,
  PRIMARY KEY (subject, kind)
) STRICT;
INSERT INTO "work" VALUES('7a222753-1c32-ade0-36ab-2338eb042868','blocked evaluation','asleep',NULL,NULL,-49999999999955.0);
INSERT INTO "work" VALUES('default.nightly','launch','scheduled',1735776000000,NULL,0.0);
CREATE TABLE node_usage (
  resource TEXT NOT NULL,
  node_id TEXT NOT NULL,
  amount INTEGER NOT NULL,
  job_key TEXT NOT NULL,
  PRIMARY KEY (resource, node_id)
) STRICT, WITHOUT ROWID;
INSERT INTO "node_usage" VALUES('cpu','30f9d41a-375c-78fc-7333-05e2bbeff3fe',80,'default.sticky');
INSERT INTO "node_usage" VALUES('disk','30f9d41a-375c-78fc-7333-05e2bbeff3fe',1200,'default.sticky');
INSERT INTO "node_usage" VALUES('group ["default","holder","app"]','30f9d41a-375c-78fc-7333-05e2bbeff3fe',1,'default.holder');
INSERT INTO "node_usage" VALUES('group ["default","plugin-ebs-monolith","csi"]','30f9d41a-375c-78fc-7333-05e2bbeff3fe',1,'default.plugin-ebs-monolith');
INSERT INTO "node_usage" VALUES('group ["default","plugin-sim-monolith","csi"]','30f9d41a-375c-78fc-7333-05e2bbeff3fe',1,'default.plugin-sim-monolith');
INSERT INTO "node_usage" VALUES('group ["default","sticky","app"]','30f9d41a-375c-78fc-7333-05e2bbeff3fe',1,'default.sticky');
INSERT INTO "node_usage" VALUES('memory','30f9d41a-375c-78fc-7333-05e2bbeff3fe',576,'default.sticky');
CREATE TABLE services (
  namespace TEXT NOT NULL,
  id TEXT NOT NULL,
  name TEXT NOT NULL,
  job_id TEXT NOT NULL,
  allocation_id TEXT NOT NULL,
  record TEXT NOT NULL,
  PRIMARY KEY (namespace, id)
) STRICT;
CREATE TABLE outputs (
  id TEXT PRIMARY KEY,
  record TEXT NOT NULL
) STRICT;
CREATE TABLE variables (
  namespace TEXT NOT NULL,
  path TEXT NOT NULL CHECK (path <> ''),
  record TEXT NOT NULL,
  items TEXT NOT NULL,
  PRIMARY KEY (namespace, path)
) STRICT;
CREATE TABLE deleted_variables (
  namespace TEXT NOT NULL,
  path TEXT NOT NULL,
  delete_index INTEGER NOT NULL,
  PRIMARY KEY (namespace, path)
) STRICT, WITHOUT ROWID;
CREATE TABLE contents (
  plugin TEXT NOT NULL,
  kind TEXT NOT NULL CHECK (kind IN ('disk', 'snapshot')),
  id TEXT NOT NULL,
  version_id INTEGER,
  record TEXT NOT NULL,
  UNIQUE (plugin, kind, id)
) STRICT;
INSERT INTO "contents" VALUES('sim','disk','vol-db',1,'{"plugin":"sim","kind":"disk","id":"vol-db","name":"db","volume":{"namespace":"default","id":"db"},"isCreated":true,"versionId":1,"isWrittenHere":true,"isCopied":false}');
INSERT INTO "contents" VALUES('sim','disk','vol-logs',NULL,'{"plugin":"sim","kind":"disk","id":"vol-logs","name":"logs","volume":{"namespace":"apps","id":"logs"},"isCreated":true}');
INSERT INTO "contents" VALUES('sim','snapshot','snap-nightly',NULL,'{"plugin":"sim","kind":"snapshot","id":"snap-nightly","name":"nightly","volume":{"namespace":"default","id":"db"},"isCreated":true,"source":{"kind":"disk","id":"vol-db"}}');
INSERT INTO "contents" VALUES('ebs','disk','vol-0123456789abcdef0',NULL,'{"plugin":"ebs","kind":"disk","id":"vol-0123456789abcdef0","isCreated":false}');
CREATE TABLE data_versions (
  id INTEGER PRIMARY KEY,
  parent_id INTEGER,
  record TEXT NOT NULL
) STRICT;
INSERT INTO "data_versions" VALUES(1,NULL,'{"volume":{"namespace":"default","id":"db"},"isLatest":true,"id":1}');
CREATE TABLE writable_mounts (
  plugin TEXT NOT NULL,
  disk TEXT NOT NULL,
  namespace TEXT NOT NULL,
  volume_id TEXT NOT NULL,
  allocation_id TEXT NOT NULL,
  node_id TEXT NOT NULL,
  PRIMARY KEY (plugin, disk, namespace, volume_id, allocation_id)
) STRICT, WITHOUT ROWID;
INSERT INTO "writable_mounts" VALUES('sim','vol-db','default','db','f6795e67-756c-25bc-1766-030112ef9104','30f9d41a-375c-78fc-7333-05e2bbeff3fe');
CREATE TABLE hazards (record TEXT NOT NULL) STRICT;
CREATE INDEX acl_tokens_by_age ON acl_tokens (create_index, accessor);
CREATE INDEX volumes_by_plugin ON volumes (plugin_id, namespace, id);
CREATE INDEX system_jobs ON jobs (namespace, id) WHERE type = 'system';
CREATE INDEX evaluations_by_age ON evaluations (create_index, id);
CREATE INDEX evaluations_by_job ON evaluations (namespace, job_id, status);
CREATE INDEX allocations_by_age ON allocations (create_index, id);
CREATE INDEX allocations_by_job ON allocations (namespace, job_id, is_wanted, is_live, task_group);
CREATE INDEX allocations_by_node ON allocations (node_id);
CREATE INDEX instances_by_health ON plugin_instances (plugin_id, role, is_healthy, is_running);
CREATE INDEX claims_by_volume ON claims (namespace, volume_id, mode);
CREATE INDEX claims_by_node ON claims (node_id, namespace, volume_id, state);
CREATE INDEX deployments_by_age ON deployments (create_index, id);
CREATE INDEX deployments_by_job ON deployments (namespace, job_id);
CREATE INDEX live_allocations ON allocations (namespace, job_id, task_group, position) WHERE is_live;
CREATE INDEX scaling_events_by_group ON scaling_events (namespace, job_id, task_group);
CREATE INDEX scaling_policies_by_job ON scaling_policies (namespace, job_id);
CREATE INDEX unfinished_jobs ON jobs (namespace, id) WHERE status <> 'dead';
CREATE INDEX sim_endpoints_by_node ON sim_endpoints (plugin, node);
CREATE INDEX sim_volumes_by_name ON sim_volumes (plugin, name);
CREATE INDEX sim_clones ON sim_volumes (plugin, source_volume) WHERE source_volume <> '';
CREATE INDEX sim_restores ON sim_volumes (plugin, source_snapshot) WHERE source_snapshot <> '';
CREATE INDEX sim_attachments_by_node ON sim_attachments (plugin, node);
CREATE INDEX sim_mounts_by_endpoint ON sim_mounts (endpoint);
CREATE INDEX sim_snapshots_by_name ON sim_snapshots (plugin, name);
CREATE INDEX sim_snapshots_by_volume ON sim_snapshots (plugin, volume);
CREATE INDEX open_nodes ON nodes (length(name), name, id, datacenter, traits) WHERE takes_allocations;
CREATE INDEX node_reports_by_subject ON node_reports (node_id, subject);
CREATE INDEX host_volumes_by_name ON host_volumes (name);
CREATE INDEX host_volumes_by_id ON host_volumes (id);
CREATE INDEX host_volume_uses_by_source ON host_volume_uses (node_id, source, allocation_id);
CREATE INDEX work_by_time ON work (kind, due_at, rank);
CREATE INDEX leaving_claims ON claims (state) WHERE state <> 'held';
CREATE INDEX services_by_name ON services (namespace, name, id);
CREATE INDEX services_by_job ON services (namespace, job_id, id);
CREATE INDEX services_by_allocation ON services (allocation_id, id);
CREATE INDEX contents_by_version ON contents (version_id) WHERE version_id IS NOT NULL;
CREATE INDEX data_versions_by_parent ON data_versions (parent_id) WHERE parent_id IS NOT NULL;
COMMIT;
