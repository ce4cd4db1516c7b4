# yaml-language-server: $schema=../../openapi/scenario.schema.json
nodes: 2

plugins:
  - id: ebs
    type: split
    provider: ebs.example.com
    maxVolumes: 25

namespaces: [staging]

policies:
  - name: storage-admin
    file: storage-admin.hcl

# They count once the emulator runs with --acl.
tokens:
  - name: storage admin
    secret: 00000000-0000-4000-8000-0000000000a1
    policies: [storage-admin]
  - name: staging viewer
    secret: 00000000-0000-4000-8000-0000000000a2
    preset: csi-viewer
    namespace: staging

volumes:
  - file: postgres.hcl
  - id: uploads
    capacityMin: 50GiB
    capabilities:
      - accessMode: multi-node-multi-writer
  - id: postgres
    name: postgres-staging
    namespace: staging
    plugin: ebs
    capacityMin: 10GiB
    snapshotId: snap-nightly

snapshots:
  - { name: nightly, volume: postgres }

claims:
  - { volume: postgres, mode: write, node: node-1 }
  - { volume: uploads, mode: write, node: node-1 }
  - { volume: uploads, mode: read, node: node-2 }
