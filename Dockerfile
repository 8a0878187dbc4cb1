# docker build --tag nqueens .                        static, for processors
# docker build --tag nqueens:cuda --target cuda .     for NVIDIA GPUs, on amd64
FROM --platform=$BUILDPLATFORM golang:1.26 AS source
WORKDIR /src
COPY go.mod go.sum ./
RUN go mod download && mkdir /state
# .git comes too, so that Go records the commit that every subtotal names.
COPY . .
ENV CGO_ENABLED=0

FROM source AS build-cuda
RUN GOARCH=amd64 go build -trimpath -ldflags "-s -w" -tags cuda -o /out/nqueens ./cmd/nqueens

FROM source AS build-static
ARG TARGETOS TARGETARCH
RUN GOOS=$TARGETOS GOARCH=$TARGETARCH go build -trimpath -ldflags "-s -w" -o /out/nqueens ./cmd/nqueens

# The driver needs glibc. NVIDIA's container runtime brings the driver itself, as these variables ask.
FROM debian:bookworm-slim AS cuda
ENV NVIDIA_VISIBLE_DEVICES=all NVIDIA_DRIVER_CAPABILITIES=compute,utility
COPY --from=build-cuda /etc/ssl/certs/ca-certificates.crt /etc/ssl/certs/
COPY --from=build-cuda /out/nqueens /usr/local/bin/nqueens
COPY --from=build-cuda --chown=65532:65532 /state /var/lib/nqueens
ENV XDG_STATE_HOME=/var/lib HOME=/var/lib/nqueens TMPDIR=/var/lib/nqueens
VOLUME /var/lib/nqueens
USER 65532:65532
ENTRYPOINT ["nqueens"]
CMD ["--help"]

# The last stage is the default.
FROM scratch AS static
ENV PATH=/usr/local/bin
COPY --from=build-static /etc/ssl/certs/ca-certificates.crt /etc/ssl/certs/
COPY --from=build-static /out/nqueens /usr/local/bin/nqueens
# All that the program writes goes to this volume, so the root may be read-only.
COPY --from=build-static --chown=65532:65532 /state /var/lib/nqueens
ENV XDG_STATE_HOME=/var/lib HOME=/var/lib/nqueens TMPDIR=/var/lib/nqueens
VOLUME /var/lib/nqueens
USER 65532:65532
ENTRYPOINT ["nqueens"]
CMD ["--help"]
