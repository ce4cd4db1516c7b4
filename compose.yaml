# A dev environment: docker compose up --build
services:
  nomad:
    build: .
    ports:
      - '127.0.0.1:4646:4646'
    environment:
      NOMAD_CSI_MOCK_SCENARIO: /scenario/world.yaml
    volumes:
      - ./examples/scenario:/scenario:ro
      - data:/data

volumes:
  data:
