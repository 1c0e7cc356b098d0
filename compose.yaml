# docs/operations.md explains this file.
name: decision-desk

services:
  desk:
    build: .
    restart: unless-stopped
    depends_on:
      redis:
        condition: service_healthy
    env_file:
      - path: .env
        required: false
    # These win over .env, which may have been written for a run outside Docker.
    environment:
      REDIS_URL: redis://redis:6379
      DESK_HOST: 0.0.0.0
      DESK_PORT: "7420"
      DESK_DATA: /data
      DESK_ARCHIVE: /data/archive
    # Loopback only. To go further, put a proxy with TLS in front.
    ports:
      - 127.0.0.1:7420:7420
    volumes:
      # A folder, since a mounted file would not follow an editor's save.
      - ./config:/config:ro
      # It has the only copy of what is archived, so back it up with Redis.
      - desk-data:/data
      # It shows that the other two were restored, so never restore it with them.
      - desk-state:/state
    networks: [default, ledger]
    read_only: true
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]

  # Whoever can write to this Redis can approve, so it has no published port and a network of its own.
  redis:
    image: redis:8
    restart: unless-stopped
    user: redis
    command:
      - redis-server
      - --appendonly
      - "yes"
      - --appendfsync
      - always
      - --maxmemory-policy
      - noeviction
      - --save
      - ""
    healthcheck:
      # While it loads its data it answers, but not with PONG.
      test: redis-cli ping | grep -q PONG
      interval: 2s
      start_period: 5m
    volumes:
      - redis-data:/data
    networks: [ledger]
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]

networks:
  ledger:
    internal: true

volumes:
  desk-data:
  desk-state:
  redis-data:
