# A server, a worker and PostgreSQL. docs/installing.md says how to start them.
name: referee

x-referee: &referee
  build: .
  # Any REFEREE_ setting may go there, such as those for mail, single sign-on and a bucket.
  env_file: .env
  restart: unless-stopped
  # The default of 10 s would cut the drain short.
  stop_grace_period: 40s
  cap_drop: [ALL]
  # The server and the worker share the key and the evidence through this volume.
  volumes: ["data:/data"]

x-database: &database
  REFEREE_DATABASE_URL: postgres://referee@database/referee?sslmode=disable
  # Kept out of the URL, it may hold any character.
  PGPASSWORD: ${POSTGRES_PASSWORD:?put POSTGRES_PASSWORD in the file .env}

services:
  server:
    <<: *referee
    environment:
      <<: *database
      REFEREE_WORKERS: "0"
      REFEREE_PUBLIC_URL: ${REFEREE_PUBLIC_URL:-http://127.0.0.1:8080}
    ports: ["127.0.0.1:8080:8080"]
    security_opt: [no-new-privileges]
    depends_on:
      database: {condition: service_healthy}

  worker:
    <<: *referee
    command: [worker]
    environment: *database
    # Chromium's sandbox needs namespaces, which the engine's default profile forbids.
    security_opt: [no-new-privileges, seccomp=./scripts/release/seccomp.json]
    # With under 1 GB free there, the browser falls back on slower files.
    shm_size: 2gb
    # A site on the host is at http://host.docker.internal:PORT.
    extra_hosts: ["host.docker.internal:host-gateway"]
    # The image's check asks a port, and a worker has none.
    healthcheck: {disable: true}
    # A worker refuses a database that no server has used.
    depends_on:
      server: {condition: service_healthy}

  database:
    image: postgres:17-bookworm
    restart: unless-stopped
    environment:
      POSTGRES_USER: referee
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?put POSTGRES_PASSWORD in the file .env}
    volumes: ["database:/var/lib/postgresql/data"]
    healthcheck:
      # Over TCP, since the first start runs a passing server on the socket alone.
      test: [CMD, pg_isready, --host=127.0.0.1, --username=referee]
      interval: 2s
      retries: 30

volumes:
  data:
  database:
