type      = "csi"
id        = "postgres"
name      = "postgres"
plugin_id = "ebs"

capacity_min = "10GiB"
capacity_max = "20GiB"

capability {
  access_mode     = "single-node-writer"
  attachment_mode = "file-system"
}

mount_options {
  fs_type     = "ext4"
  mount_flags = ["noatime"]
}

secrets {
  api-key = "not-a-real-key"
}
