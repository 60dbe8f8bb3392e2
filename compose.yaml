# Put POSTGRES_PASSWORD (letters and digits) and any of Kindred's settings in a .env file beside this one.
name: kindred

x-kindred: &kindred
  build: .
  env_file: .env
  environment:
    # These win over .env, whose values may be meant for a site outside the containers.
    KINDRED_HOME: /data
    DATABASE_URL: postgres://kindred:${POSTGRES_PASSWORD:?set POSTGRES_PASSWORD in .env}@postgres/kindred
    REDIS_URL: redis://redis/0
  volumes:
    - home:/data
  restart: unless-stopped
  depends_on:
    migrate:
      condition: service_completed_successfully
    redis:
      condition: service_started

services:
  migrate:
    <<: *kindred
    command: kindred migrate
    restart: "no"
    depends_on:
      postgres:
        condition: service_healthy

  web:
    <<: *kindred
    command: kindred serve --only web --host 0.0.0.0
    ports:
      - 127.0.0.1:8000:8000
    healthcheck:
      test: [CMD, python, -c, "import urllib.request; urllib.request.urlopen('http://127.0.0.1:8000/readyz')"]
      interval: 10s
      start_period: 60s

  # Two processes, so that mail never waits behind a build.
  worker:
    <<: *kindred
    command: kindred serve --only worker

  beat:
    <<: *kindred
    command: kindred serve --only scheduler

  postgres:
    image: postgres:17
    # Parallel queries outgrow the 64 MB that a container gets.
    shm_size: 256mb
    environment:
      POSTGRES_USER: kindred
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set POSTGRES_PASSWORD in .env}
    volumes:
      - database:/var/lib/postgresql/data
    healthcheck:
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, kindred]
      interval: 2s
      retries: 30
    restart: unless-stopped

  redis:
    image: redis:7
    # The queue holds nothing that must be kept.
    command: [redis-server, --save, ""]
    restart: unless-stopped

volumes:
  home:
  database:
