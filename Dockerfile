# Never built by the project's tests. docs/deployment.md says how to use it.
ARG NODE_IMAGE=node:24-bookworm-slim

FROM ${NODE_IMAGE} AS build
WORKDIR /app
COPY . .
RUN npm run build \
  && npm prune --omit=dev --ignore-scripts --no-audit --no-fund \
  && rm -rf .next/cache

FROM ${NODE_IMAGE}
ENV NODE_ENV=production GLD_DATA_DIR=/data
WORKDIR /app
COPY --from=build /app/package.json /app/next.config.js ./
COPY --from=build /app/node_modules node_modules
COPY --from=build /app/prisma/migrations prisma/migrations
COPY --from=build /app/public public
COPY --from=build /app/.next .next
COPY --from=build /app/dist dist
COPY --from=build /app/scripts/gld-curator.js /app/scripts/check-node.js scripts/
RUN chmod 755 scripts/gld-curator.js \
  && ln -s /app/scripts/gld-curator.js /usr/local/bin/gld-curator \
  && install -d -o node -g node -m 700 /data

USER node
VOLUME /data
EXPOSE 3000
HEALTHCHECK --interval=30s --timeout=10s --start-period=2m \
  CMD ["node", "-e", "fetch('http://127.0.0.1:3000/api/health').then((reply) => process.exit(reply.ok ? 0 : 1))"]
ENTRYPOINT ["gld-curator"]
CMD ["serve"]
