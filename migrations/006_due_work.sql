-- When each piece of background work is due, by the emulated clock. 0 is at once.

UPDATE allocations SET retry_at = 0 WHERE duty IS NOT NULL AND retry_at IS NULL;
DROP INDEX allocations_by_duty;
CREATE INDEX allocations_by_duty ON allocations (duty, retry_at) WHERE duty IS NOT NULL;

UPDATE claims SET retry_at = 0 WHERE state = 'released';

-- A blocked evaluation has none until something that it waits for has changed.
ALTER TABLE evaluations ADD COLUMN due_at INTEGER;
UPDATE evaluations SET due_at = wait_until WHERE status = 'pending';
DROP INDEX pending_evaluations;
DROP INDEX blocked_evaluations;
CREATE INDEX pending_evaluations ON evaluations (due_at) WHERE status = 'pending';
CREATE INDEX blocked_evaluations ON evaluations (due_at, priority DESC) WHERE status = 'blocked';

ALTER TABLE nodes ADD COLUMN drain_due_at INTEGER;
CREATE INDEX due_drains ON nodes (drain_due_at) WHERE drain_due_at IS NOT NULL;

-- The allocations whose plugins have started, and have yet to be asked for their health. One that is being asked has
-- no time.
CREATE TABLE probes (
  allocation_id TEXT PRIMARY KEY,
  due_at INTEGER
) STRICT;

CREATE INDEX due_probes ON probes (due_at);
