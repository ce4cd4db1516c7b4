job "ebs-node" {
  type = "system"

  group "node" {
    task "plugin" {
      driver = "docker"

      config {
        image      = "public.ecr.aws/ebs-csi-driver/aws-ebs-csi-driver:v1.64.0"
        args       = ["node", "--endpoint=unix://csi/csi.sock"]
        privileged = true
      }

      csi_plugin {
        id   = "ebs"
        type = "node"
      }
    }
  }
}
