FROM golang:1.26-bookworm AS build
WORKDIR /src
COPY go.mod go.sum ./
RUN go mod download
COPY . .
ARG VERSION
ENV CGO_ENABLED=0
RUN go build -trimpath -ldflags "-s -X main.release=$VERSION" -o /out/referee ./cmd/referee \
    && scripts/release/notices.sh > /out/THIRD-PARTY-NOTICES

FROM debian:bookworm-slim
COPY scripts/install-deps.sh /tmp/
RUN sh /tmp/install-deps.sh \
    && apt-get install -y --no-install-recommends ca-certificates curl tini \
    && rm -rf /var/lib/apt/lists/* /tmp/install-deps.sh \
    && useradd --uid 10001 --create-home referee \
    && install -d -o referee -g referee -m 0700 /data
COPY --from=build /out/referee /usr/local/bin/
COPY --from=build /src/LICENSE /out/THIRD-PARTY-NOTICES /usr/share/doc/referee/

# Chromium keeps its sandbox for this user, so run with --security-opt seccomp=scripts/release/seccomp.json.
USER 10001
ENV REFEREE_LISTEN=0.0.0.0:8080 REFEREE_DATA=/data
VOLUME /data
EXPOSE 8080
HEALTHCHECK --start-period=60s CMD curl --fail --silent "http://127.0.0.1:${REFEREE_LISTEN##*:}/readyz" || exit 1
# Chromium leaves orphans, which an init must reap.
ENTRYPOINT ["tini", "--", "referee"]
CMD ["serve"]
