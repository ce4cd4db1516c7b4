type         = "csi"
id           = "postgres-data"
name         = "postgres-data"
plugin_id    = "ebs"
capacity_min = "10GiB"

capability {
  access_mode     = "single-node-writer"
  attachment_mode = "file-system"
}
