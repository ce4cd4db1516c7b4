#!/bin/sh
# Moves a database from the volume db to a larger one, db-large. It has one mistake, which migrate-fixed.sh mends:
#   nomad-csi-mock explore --scenario world.yaml -- ./migrate.sh
set -eu

volumes=$(nomad volume status -type csi -t '{{range .}}<{{.ID}}>{{end}}')
exists() { echo "$volumes" | grep -q "<$1>"; }

if ! exists db-large; then
  nomad job stop -detach postgres
  until [ "$(nomad volume status -type csi -t '{{len .WriteAllocs}}' db)" = 0 ]; do sleep 0.1; done

  snapshot=$(nomad volume snapshot create -verbose db db-move | awk 'NR == 2 { print $1 }')

  # This fails for as long as the snapshot is not ready.
  until nomad volume create - <<SPEC; do sleep 0.1; done
id           = "db-large"
name         = "db-large"
type         = "csi"
plugin_id    = "sim"
snapshot_id  = "$snapshot"
capacity_min = "200GiB"
capability {
  access_mode     = "single-node-writer"
  attachment_mode = "file-system"
}
SPEC
fi

nomad job run -detach -var volume=db-large "$(dirname "$0")/postgres.nomad.hcl"
if exists db; then nomad volume delete -type csi db; fi
