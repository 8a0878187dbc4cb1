# A cluster on one machine: scripts/compose-env, then docker compose up --detach --wait
# Settings come from .env (see .env.example); docs/operations.md has the rest.
name: nqueens

x-nqueens: &nqueens
  build: .
  restart: unless-stopped
  read_only: true
  cap_drop: [ALL]
  environment:
    # The passwords stay out of the URLs, where they would need escaping.
    NQUEENS_DB: postgres://nqueens@postgres:5432/nqueens?sslmode=disable
    PGPASSWORD: ${POSTGRES_PASSWORD:?run scripts/compose-env to write .env}
    NQUEENS_REDIS: redis://redis:6379/0
    NQUEENS_REDIS_PASSWORD: ${REDIS_PASSWORD:?run scripts/compose-env to write .env}
  healthcheck:
    test: [CMD, nqueens, healthcheck, "127.0.0.1:8080"]
    interval: 5s
    start_period: 30s

services:
  postgres:
    image: postgres:17-alpine
    restart: unless-stopped
    environment:
      POSTGRES_USER: nqueens
      POSTGRES_DB: nqueens
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?run scripts/compose-env to write .env}
    command: [postgres, -c, max_connections=300]
    shm_size: 256m
    volumes: ["postgres:/var/lib/postgresql/data"]
    ports: ["127.0.0.1:${POSTGRES_PORT:-}:5432"]
    healthcheck:
      # Over TCP, which the image opens only once the database exists.
      test: [CMD, pg_isready, --host, 127.0.0.1, --port, "5432", --username, nqueens]
      interval: 5s
      start_period: 2m

  redis:
    image: redis:7-alpine
    restart: unless-stopped
    environment:
      REDISCLI_AUTH: ${REDIS_PASSWORD:?run scripts/compose-env to write .env}
    # The scheduler rebuilds the queue from Postgres, so nothing is saved.
    command: [redis-server, --port, "6379", --requirepass, "${REDIS_PASSWORD:?run scripts/compose-env to write .env}",
      --maxmemory-policy, noeviction, --save, "", --appendonly, "no"]
    ports: ["127.0.0.1:${REDIS_PORT:-}:6379"]
    healthcheck:
      test: [CMD, redis-cli, -e, -p, "6379", ping]
      interval: 5s

  scheduler:
    <<: *nqueens
    command: [scheduler, --listen, ":8080"]
    depends_on:
      postgres: {condition: service_healthy}
      redis: {condition: service_healthy}

  worker:
    <<: *nqueens
    # The containers keep one host name through reboots, so that "another host" means other hardware.
    command: [worker, --listen, ":8080", --host, "${WORKER_HOST:-compose}", --threads, "${WORKER_THREADS:-2}"]
    deploy:
      replicas: ${WORKERS:-1}
    depends_on:
      scheduler: {condition: service_healthy}

  # On every NVIDIA GPU, with: docker compose --profile gpu up --detach --wait
  gpu-worker:
    <<: *nqueens
    profiles: [gpu]
    build: {context: ., target: cuda}
    command: [worker, --listen, ":8080", --host, "${WORKER_HOST:-compose}", --kernel, cuda]
    deploy:
      resources:
        reservations:
          devices: [{driver: nvidia, count: all, capabilities: [gpu]}]
    depends_on:
      scheduler: {condition: service_healthy}

  # Plain HTTP on loopback, for this machine or a proxy that does TLS.
  gateway:
    <<: *nqueens
    command: [gateway, --listen, ":8080"]
    ports: ["127.0.0.1:${GATEWAY_PORT:-8443}:8080"]
    depends_on:
      scheduler: {condition: service_healthy}

  # A second gateway, for other machines. It gets its own certificate.
  https:
    <<: *nqueens
    command: [gateway, --listen, ":8080", --domain, "${DOMAIN:-}"]
    deploy:
      # One if DOMAIN is set. Otherwise none, and the port stays closed.
      replicas: 0${DOMAIN:+1}
    ports: ["443:8080"]
    volumes: ["certificates:/var/lib/nqueens"]
    # The check speaks only plain HTTP.
    healthcheck: {disable: true}
    depends_on:
      scheduler: {condition: service_healthy}

  dashboard:
    <<: *nqueens
    command: [dashboard, --listen, ":8080"]
    ports: ["127.0.0.1:${DASHBOARD_PORT:-8080}:8080"]
    depends_on:
      scheduler: {condition: service_healthy}

volumes:
  postgres:
  certificates:
