-- 1 for a disk or snapshot that storage may have held before it was asked for, which a reset must not delete.
ALTER TABLE remote_effects ADD COLUMN is_adopted INTEGER NOT NULL DEFAULT 0;

-- Earlier formats took every disk that a create returned for a new one, so none of theirs is known to be.
UPDATE remote_effects SET is_adopted = 1 WHERE kind IN ('volume', 'snapshot');
