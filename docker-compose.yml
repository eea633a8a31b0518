# PostgreSQL, the web app and two workers. docs/server.md says what to put in .env, and how to add TLS.
name: postedit

x-postedit: &postedit
  build: .
  restart: unless-stopped
  init: true
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  depends_on:
    database:
      condition: service_healthy
  environment:
    POSTEDIT_DATABASE_URL: postgresql://postedit@database/postedit
    PGPASSWORD: ${POSTGRES_PASSWORD:?set it in .env, as docs/server.md shows}
    POSTEDIT_SECRET_KEY: ${POSTEDIT_SECRET_KEY:?set it in .env, as docs/server.md shows}
    POSTEDIT_URL: ${POSTEDIT_URL:-http://localhost:8000}
    POSTEDIT_ALLOWED_HOSTS: ${POSTEDIT_ALLOWED_HOSTS:-web}
    POSTEDIT_LOG_LEVEL: ${POSTEDIT_LOG_LEVEL:-info}
    POSTEDIT_METRICS_TOKEN: ${POSTEDIT_METRICS_TOKEN:-}
    POSTEDIT_REQUESTS_PER_MINUTE: ${POSTEDIT_REQUESTS_PER_MINUTE:-}
    POSTEDIT_SESSION_HOURS: ${POSTEDIT_SESSION_HOURS:-}
    # The port is open to this machine alone, whose proxy arrives from Docker's own network.
    POSTEDIT_TRUSTED_PROXIES: ${POSTEDIT_TRUSTED_PROXIES:-172.16.0.0/12}
  logging:
    driver: local

services:
  database:
    image: postgres:15
    restart: unless-stopped
    shm_size: 256mb
    # PostgreSQL would otherwise log the statements and rows that fail, with clients' texts in them.
    command: [postgres, -c, log_error_verbosity=terse, -c, log_min_error_statement=panic]
    environment:
      POSTGRES_USER: postedit
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set it in .env, as docs/server.md shows}
    volumes:
      - database:/var/lib/postgresql/data
    healthcheck:
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, postedit]
      interval: 5s
      retries: 12

  web:
    <<: *postedit
    command: [serve, --host, 0.0.0.0, --no-jobs, --quiet]
    ports:
      - 127.0.0.1:8000:8000
    healthcheck:
      test: [CMD, python, -c, "import urllib.request as r; r.urlopen('http://127.0.0.1:8000/health', timeout=5)"]
      interval: 10s
      start_period: 60s

  worker:
    <<: *postedit
    command: [worker, --alive-file, /tmp/alive]
    deploy:
      replicas: 2
    healthcheck:
      test: [CMD, python, -c, "import os, time; assert time.time() - os.path.getmtime('/tmp/alive') < 60"]
      interval: 15s
      start_period: 60s

volumes:
  database:
