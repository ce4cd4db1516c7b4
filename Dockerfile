# The version that .ci/run tests. On 24.19 and later 24s, a better-sqlite3 that is compiled here can abort.
ARG BASE=node:26-slim

FROM ${BASE} AS build
# better-sqlite3 compiles itself where it cannot download a binary.
RUN command -v g++ || (apt-get update && apt-get install -y --no-install-recommends g++ make python3)
WORKDIR /app
COPY package.json package-lock.json ./
RUN npm ci --ignore-scripts && npm rebuild better-sqlite3
COPY tsconfig.json ./
COPY scripts/build.ts scripts/bundle-server.ts scripts/
COPY migrations migrations
COPY src src
RUN npm run build && npm prune --omit=dev --ignore-scripts \
  && cd node_modules/better-sqlite3 && rm -rf deps src build/Release/obj* build/Release/*.a

FROM ${BASE}
WORKDIR /app
COPY --from=build /app/package.json ./
COPY --from=build /app/node_modules node_modules
COPY --from=build /app/dist dist
COPY migrations migrations
COPY proto proto
COPY LICENSE scripts/health-check.cjs ./
RUN install -d -o 1000 -g 1000 -m 700 /data
USER 1000:1000
ENV NOMAD_CSI_MOCK_HOST=0.0.0.0 NOMAD_CSI_MOCK_PORT=4646 NOMAD_CSI_MOCK_DB=/data/world.db
VOLUME /data
EXPOSE 4646
HEALTHCHECK --interval=10s --timeout=3s --start-period=5s CMD ["node", "/app/health-check.cjs", "/app/dist/cli/main.js"]
# No shell in between, so SIGTERM reaches the server.
ENTRYPOINT ["node", "/app/dist/cli/main.js"]
