# A lab server. Put POSTGRES_PASSWORD and PUBLIC_URL in a file named .env: see docs/server.md.
name: distracter-lab

x-app: &app
  build: .
  init: true
  environment:
    DATABASE_URL: postgresql://lab@postgres/lab
    # libpq reads this itself, so the password needs no URL escaping.
    PGPASSWORD: ${POSTGRES_PASSWORD:?Set POSTGRES_PASSWORD in .env}
    REDIS_URL: redis://redis:6379/0
    PUBLIC_URL: ${PUBLIC_URL:-http://localhost:8000}
  volumes:
    - data:/data

x-after-migrating: &after-migrating
  migrate: { condition: service_completed_successfully }
  redis: { condition: service_healthy }

services:
  migrate:
    <<: *app
    command: [manage, migrate]
    depends_on:
      postgres: { condition: service_healthy }

  web:
    <<: *app
    command: [web, --host, 0.0.0.0]
    restart: unless-stopped
    depends_on: *after-migrating
    ports:
      - ${WEB_ADDRESS:-127.0.0.1:8000}:8000
    healthcheck:
      test: [CMD, python, -c, "import urllib.request; urllib.request.urlopen('http://127.0.0.1:8000/healthz')"]
      interval: 10s
      start_period: 20s

  worker:
    <<: *app
    command: [worker, --alive-file, /tmp/alive]
    restart: unless-stopped
    depends_on: *after-migrating
    healthcheck:
      # The worker touches this file for as long as it can reach the database.
      test: [CMD-SHELL, "find /tmp/alive -mmin -1 | grep -q ."]
      interval: 20s
      start_period: 20s

  postgres:
    image: postgres:15
    restart: unless-stopped
    environment:
      POSTGRES_USER: lab
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?Set POSTGRES_PASSWORD in .env}
    volumes:
      - postgres:/var/lib/postgresql/data
    healthcheck:
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, lab]
      interval: 3s
      retries: 20

  redis:
    image: redis:7
    # Messages only wake the workers, and the job table restores lost ones, so nothing is kept.
    command: [redis-server, --save, ""]
    restart: unless-stopped
    healthcheck:
      test: [CMD, redis-cli, ping]
      interval: 3s
      retries: 20

volumes:
  data:
  postgres:
