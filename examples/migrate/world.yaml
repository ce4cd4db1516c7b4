# The cluster before the migration: a database that runs on the volume db, on an EBS disk.
plugins:
  - { id: sim, profile: ebs }
volumes:
  - { id: db }
jobs:
  - postgres.nomad.hcl
