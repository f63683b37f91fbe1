# Beside this file, curator.env has the settings and .env has POSTGRES_PASSWORD. See docs/deployment.md.
name: gld-curator

x-curator: &curator
  build: .
  init: true
  restart: unless-stopped
  # The later file wins, so curator.env can name another database.
  env_file: [compose.defaults, curator.env]
  environment:
    GLD_DATA_DIR: /data
    GLD_LISTEN: 0.0.0.0
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]

services:
  database:
    image: postgres:17
    restart: unless-stopped
    environment:
      POSTGRES_USER: gld
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set it in .env}
    volumes: ["database:/var/lib/postgresql/data"]
    healthcheck:
      # Over TCP, since the server that sets up a new database answers on the socket and then stops.
      test: [CMD, pg_isready, --host=127.0.0.1, --username=gld]
      interval: 5s
      retries: 24

  server:
    <<: *curator
    hostname: server
    # For a TLS proxy on this machine.
    ports: ["127.0.0.1:3000:3000"]
    volumes: ["server:/data"]
    depends_on:
      database: { condition: service_healthy }

  # It needs Databricks and the Metadata Editor. Each copy gets a data folder of its own.
  worker:
    <<: *curator
    profiles: [workers]
    command: [worker]
    # It serves no pages. The Status page lists the workers that are alive.
    healthcheck: { disable: true }
    depends_on:
      server: { condition: service_healthy }

volumes:
  database:
  server:
