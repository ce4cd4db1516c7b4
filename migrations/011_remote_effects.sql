-- What the emulator has had a real driver make or mount, oldest first. A reset or a restore does not replace these rows.
CREATE TABLE remote_effects (
  plugin TEXT NOT NULL,
  kind TEXT NOT NULL,
  name TEXT NOT NULL,
  -- The node whose socket takes the call that undoes it; empty for the controller.
  node TEXT NOT NULL,
  -- That call's request, secrets included.
  request TEXT NOT NULL,
  UNIQUE (plugin, kind, name)
) STRICT;
