FROM --platform=$BUILDPLATFORM golang:1.26-bookworm AS build
WORKDIR /src
COPY go.mod go.sum ./
RUN go mod download
COPY . .
ARG TARGETOS TARGETARCH
RUN CGO_ENABLED=0 GOOS=$TARGETOS GOARCH=$TARGETARCH go build -ldflags=-s -o /out/planroom .

# The server needs only the binary. Approved steps need a shell and its usual tools, and their diffs need git.
FROM debian:bookworm-slim
RUN apt-get update \
    && apt-get install --yes --no-install-recommends ca-certificates git mawk tini \
    && rm -rf /var/lib/apt/lists/* \
    && groupadd --gid 10001 planroom \
    && useradd --uid 10001 --gid 10001 --create-home planroom \
    && install -d -o planroom -g planroom /data /workspace
COPY --from=build /out/planroom /usr/local/bin/planroom

# Scratch folders share the volume, since a later step reads what an earlier one wrote.
ENV PLANROOM_LISTEN=:7526 \
    XDG_DATA_HOME=/data \
    XDG_CACHE_HOME=/data/cache
USER 10001:10001
WORKDIR /workspace
VOLUME /data
EXPOSE 7526
HEALTHCHECK --interval=10s --timeout=5s --start-period=10s CMD ["planroom", "health"]

# tini reaps the processes that steps leave behind.
ENTRYPOINT ["tini", "--", "planroom"]
CMD ["up"]
