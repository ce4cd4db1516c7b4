#!/bin/sh
# Two writers want one volume. Run: npx nomad-csi-mock --nodes 2 -- sh examples/claims.sh
set -eu

claim() {
  curl -sS -o /dev/null -w '%{http_code}' "$NOMAD_ADDR/_mock/claims" \
    -d "{\"volume\": \"db\", \"mode\": \"write\", \"node\": \"$1\"}"
}

curl -fsS -o /dev/null -X PUT "$NOMAD_ADDR/v1/volume/csi/db/create" -d '{"Volumes": [{
  "ID": "db", "Name": "db", "PluginID": "sim",
  "RequestedCapabilities": [{"AccessMode": "single-node-writer", "AttachmentMode": "file-system"}]
}]}'
curl -fsS -o /dev/null -X PUT "$NOMAD_ADDR/_mock/checkpoints/unclaimed"

echo "node-1 claims: $(claim node-1)"
echo "node-2 claims: $(claim node-2)"
echo "deregister: $(curl -sS -X DELETE "$NOMAD_ADDR/v1/volume/csi/db")"

curl -fsS -o /dev/null -X POST "$NOMAD_ADDR/_mock/checkpoints/unclaimed/restore"
echo "node-2 claims after the restore: $(claim node-2)"
