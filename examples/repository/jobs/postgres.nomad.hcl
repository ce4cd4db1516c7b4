# This job has a mistake, for `nomad-csi-mock check` to find. `nomad job validate` passes it.
job "postgres" {
  datacenters = ["eu-west"]

  group "db" {
    volume "data" {
      type            = "csi"
      source          = "postgres_data"
      access_mode     = "single-node-writer"
      attachment_mode = "file-system"
    }

    task "postgres" {
      driver = "docker"

      config {
        image = "postgres:17"
      }

      volume_mount {
        volume      = "data"
        destination = "/var/lib/postgresql/data"
      }
    }
  }
}
