variable "volume" {}

job "db" {
  meta {
    checksum = sha256(yamlencode({ volume = var.volume }))
  }

  group "db" {
    volume "data" {
      type            = "csi"
      source          = var.volume
      access_mode     = "single-node-writer"
      attachment_mode = "file-system"
    }

    task "server" {
      driver = "docker"
      config {
        image = "postgres:17"
      }
    }
  }
}
