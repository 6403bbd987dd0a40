# Two replicas behind a proxy, on one Redis. See hosting.md. Needs Compose 2.23.1 or later.
name: planroom

x-replica: &replica
  build: ..
  command: [serve]
  environment:
    PLANROOM_REDIS: redis://:${REDIS_PASSWORD:?set it to the output of openssl rand -hex 16}@redis:6379
    PLANROOM_PUBLIC_URL: ${PLANROOM_PUBLIC_URL:-http://127.0.0.1:7526}
    # The network below: HAProxy, and the gateway by which a TLS proxy on the host comes in.
    PLANROOM_TRUSTED_PROXY: 172.30.75.0/24
    PLANROOM_LOG_FORMAT: json
    PLANROOM_METRICS_LISTEN: :7527
    # Longer than the proxy takes to notice.
    PLANROOM_DRAIN_DELAY: 3s
  stop_grace_period: 20s
  restart: unless-stopped
  depends_on:
    redis: {condition: service_healthy}

services:
  one: *replica
  two: *replica

  proxy:
    image: haproxy:lts-alpine
    ports: ["127.0.0.1:7526:7526"]
    configs:
      - {source: proxy, target: /usr/local/etc/haproxy/haproxy.cfg}
    restart: unless-stopped
    depends_on: [one, two]

  redis:
    image: redis:7-alpine
    # After a crash in the middle of a write it does not start until its log is
    # repaired: see "After a crash" in redis.md.
    command: [
      redis-server, --appendonly, "yes", --appendfsync, always, --aof-load-truncated, "no",
      --maxmemory-policy, noeviction, --requirepass, "${REDIS_PASSWORD}",
    ]
    environment:
      REDISCLI_AUTH: ${REDIS_PASSWORD}
    healthcheck:
      test: redis-cli ping | grep -q PONG
      interval: 2s
      start_period: 1m
    volumes: ["redis:/data"]
    restart: unless-stopped

networks:
  default:
    ipam:
      config: [{subnet: 172.30.75.0/24}]

volumes:
  redis:

configs:
  proxy:
    content: |
      global
        maxconn 8192

      resolvers compose
        parse-resolv-conf

      defaults
        mode http
        timeout connect 1s
        timeout http-request 10s
        # A long poll lasts up to 60 s.
        timeout client 90s
        timeout server 90s
        retries 3
        option redispatch 1

      listen planroom
        bind :7526
        balance roundrobin
        option httpchk GET /readyz
        option forwardfor
        option allbackups
        default-server resolvers compose init-addr last,libc,none
        server one one:7526 check inter 1s fall 1 rise 1
        server two two:7526 check inter 1s fall 1 rise 1
        # While Redis is away no replica is ready, and Planroom's own page says why.
        server one-unready one:7526 backup
        server two-unready two:7526 backup
