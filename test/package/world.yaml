volumes:
  - { id: db }
jobs:
  - { file: db.nomad.hcl, variables: { volume: db } }
