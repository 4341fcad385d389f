# Postgres, Redis and Airflow with Celery workers. docs/deployment.md shows how to make the secrets in .env.
name: claimwatch

x-airflow: &airflow
  build: .
  init: true
  restart: unless-stopped
  working_dir: /settings # where claimwatch.toml is looked for, and the paths in it start
  env_file:
    - { path: .env.settings, required: false } # other CLAIMWATCH_* settings, and an object store's credentials
  environment: &environment
    CLAIMWATCH_DATABASE_URL: postgresql://warehouse:${WAREHOUSE_PASSWORD:?}@postgres:5432/warehouse
    CLAIMWATCH_INBOX: ${INBOX_URL:-/inbox}
    AIRFLOW__API__BASE_URL: http://127.0.0.1:${AIRFLOW_PORT:-8080}
    AIRFLOW__API__SECRET_KEY: ${AIRFLOW_SECRET_KEY:?}
    AIRFLOW__API_AUTH__JWT_SECRET: ${AIRFLOW_JWT_SECRET:?}
    AIRFLOW__CELERY__BROKER_URL: redis://:${REDIS_PASSWORD:?}@redis:6379/0
    AIRFLOW__CELERY__WORKER_CONCURRENCY: ${WORKER_CONCURRENCY:-2}
    AIRFLOW__CORE__DAGS_ARE_PAUSED_AT_CREATION: "false"
    AIRFLOW__CORE__DAGS_FOLDER: /opt/claimwatch/dags
    AIRFLOW__CORE__EXECUTION_API_SERVER_URL: http://api-server:8080/execution/
    AIRFLOW__CORE__EXECUTOR: CeleryExecutor
    AIRFLOW__CORE__FERNET_KEY: ${AIRFLOW_FERNET_KEY:?}
    AIRFLOW__CORE__LOAD_EXAMPLES: "false"
    AIRFLOW__CORE__PLUGINS_FOLDER: /opt/claimwatch/plugins
    AIRFLOW__DATABASE__SQL_ALCHEMY_CONN: postgresql+psycopg2://airflow:${AIRFLOW_DATABASE_PASSWORD:?}@postgres:5432/airflow
    AIRFLOW__SCHEDULER__SCHEDULER_IDLE_SLEEP_TIME: "0.2"
  volumes:
    - ${SETTINGS_FOLDER:-.}:/settings:ro
    - ${INBOX_FOLDER:-./inbox}:/inbox:ro
    - logs:/opt/airflow/logs
  depends_on:
    init: { condition: service_completed_successfully }
    redis: { condition: service_healthy }

x-healthcheck: &healthcheck
  interval: 30s
  timeout: 30s
  retries: 5
  start_period: 60s

services:
  postgres:
    image: postgres:17
    restart: unless-stopped
    shm_size: 1gb
    command:
      - postgres
      - --shared_buffers=1GB
      - --max_wal_size=8GB
      # Errors quote statements and cells, so the server logs none.
      - --log_min_messages=fatal
      - --log_min_error_statement=panic
      - --log_error_verbosity=terse
    environment:
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?}
    configs:
      - { source: databases, target: /docker-entrypoint-initdb.d/databases.sql }
    ports: ["127.0.0.1:${WAREHOUSE_PORT:-5432}:5432"]
    volumes: ["postgres:/var/lib/postgresql/data"]
    healthcheck:
      <<: *healthcheck
      test: [CMD, pg_isready, --host=127.0.0.1] # over TCP, which is off while the databases are made
      interval: 5s

  redis:
    image: redis:7.2
    restart: unless-stopped
    command: [redis-server, --requirepass, "${REDIS_PASSWORD:?}"]
    environment:
      REDISCLI_AUTH: ${REDIS_PASSWORD:?}
    healthcheck:
      <<: *healthcheck
      test: [CMD-SHELL, redis-cli ping | grep PONG]
      interval: 5s

  init:
    <<: *airflow
    restart: "no"
    command: [airflow, db, migrate]
    depends_on:
      postgres: { condition: service_healthy }

  api-server:
    <<: *airflow
    environment:
      <<: *environment
      ADMIN_PASSWORD: ${ADMIN_PASSWORD:?}
    # Without this file, Airflow would make up a password and log it.
    command:
      - sh
      - -ec
      - |
        umask 077
        printf '{"admin": "%s"}' "$$ADMIN_PASSWORD" > "$$AIRFLOW_HOME/simple_auth_manager_passwords.json.generated"
        exec airflow api-server
    ports: ["127.0.0.1:${AIRFLOW_PORT:-8080}:8080"]
    healthcheck:
      <<: *healthcheck
      test: [CMD, python, -c, "import urllib.request as r; r.urlopen('http://127.0.0.1:8080/api/v2/monitor/health')"]

  scheduler:
    <<: *airflow
    command: [airflow, scheduler, --skip-serve-logs]
    healthcheck:
      <<: *healthcheck
      test: [CMD, airflow, jobs, check, --job-type, SchedulerJob, --local]

  dag-processor:
    <<: *airflow
    command: [airflow, dag-processor]
    healthcheck:
      <<: *healthcheck
      test: [CMD, airflow, jobs, check, --job-type, DagProcessorJob, --local]

  # No task needs it, but without one Airflow's home page shows a fault.
  triggerer:
    <<: *airflow
    command: [airflow, triggerer, --skip-serve-logs]
    healthcheck:
      <<: *healthcheck
      test: [CMD, airflow, jobs, check, --job-type, TriggererJob, --local]

  worker:
    <<: *airflow
    command: [sh, -c, 'exec airflow celery worker --skip-serve-logs --celery-hostname "$$HOSTNAME" --pid "$$(mktemp -u)"']
    deploy:
      replicas: ${WORKERS:-2}
    stop_grace_period: 5m
    depends_on:
      api-server: { condition: service_healthy }
    healthcheck:
      <<: *healthcheck
      test:
        - CMD-SHELL
        - celery --app airflow.providers.celery.executors.celery_executor.app inspect ping -t 20 -d "celery@$$HOSTNAME"

configs:
  databases:
    content: |
      create role warehouse login password '${WAREHOUSE_PASSWORD:?}';
      create role airflow login password '${AIRFLOW_DATABASE_PASSWORD:?}';
      create database warehouse owner warehouse;
      create database airflow owner airflow;

volumes:
  logs:
  postgres:
